"""Information extraction with syntax-augmented transformers."""

__version__ = "0.1.0"
