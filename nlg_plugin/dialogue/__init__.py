"""The turn, what earlier ones left behind, and how they fill a rule's holes."""
