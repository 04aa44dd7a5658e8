"""From a network's scores to labelled records, in NumPy. It serves torch and ONNX Runtime alike."""
