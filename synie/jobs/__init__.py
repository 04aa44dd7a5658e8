"""Labelling many records: workers, outputs, and going on after a stop."""
