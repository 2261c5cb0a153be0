"""Writes a Rasa project that answers questions about some tables."""
