"""The `Sentence` record, the file formats it is read from and written to, and corpus preparation."""
