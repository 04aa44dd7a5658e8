"""Trained models on disk: saving, finding, loading and migrating them."""
