"""From a rule and a turn to the rows that answer it, and to what must be said of them."""
