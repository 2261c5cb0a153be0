"""Keywords and POS templates (Mishra et al. 2020): everything about them that needs no torch."""
