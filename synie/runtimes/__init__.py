"""What runs a model's networks: torch, or ONNX Runtime, which needs no torch once its graphs are on disk."""
