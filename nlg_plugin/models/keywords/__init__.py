"""Sentences from keywords and a POS template (Mishra et al. 2020)."""
