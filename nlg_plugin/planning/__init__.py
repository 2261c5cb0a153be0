"""From a result to a message: which sentences it needs, and which facts go in each."""
