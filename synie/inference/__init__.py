"""Archives, and prediction and evaluation with the models in them."""
