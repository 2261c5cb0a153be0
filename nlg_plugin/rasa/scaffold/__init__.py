"""Writes a Rasa project that answers questions about one table."""
