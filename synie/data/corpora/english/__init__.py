"""The training mixture of the ready model `en`."""
