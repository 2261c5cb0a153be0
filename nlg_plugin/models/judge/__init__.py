"""The judge, which scores a generator's wording."""
