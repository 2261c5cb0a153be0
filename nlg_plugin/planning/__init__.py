"""From a result to a message: what to say, before it has any words."""
