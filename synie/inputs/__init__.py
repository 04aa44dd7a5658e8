"""From records to the numbers that a model reads. Nothing here imports torch, so it starts quickly."""
