"""Rasa's protocol, its domain and buttons, and the project that `init` writes."""
