"""The phrase drafter: what a row is called, and how a person says each column."""
