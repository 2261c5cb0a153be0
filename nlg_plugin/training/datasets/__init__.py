"""Readers of data-to-text corpora: facts, and texts that state them."""
