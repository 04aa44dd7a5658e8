"""A model with several heads in ONNX Runtime. Once its graphs are on disk, it needs no torch."""
