"""A folder for each model. In each, `model` serves, `network` learns and `encoding` spells."""
