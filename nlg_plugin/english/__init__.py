"""English grammar, numbers, dates and folding, each in one place."""
