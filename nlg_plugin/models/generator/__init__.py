"""The plan-conditioned generator, which writes the words between markers."""
