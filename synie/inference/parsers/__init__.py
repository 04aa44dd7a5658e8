"""Parsers that give records their trees: synie's own, Stanza and spaCy, behind one interface."""
