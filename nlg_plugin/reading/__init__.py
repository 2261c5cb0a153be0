"""Reads a question without NLU: the values in it, its conditions, and the column it asks for."""
