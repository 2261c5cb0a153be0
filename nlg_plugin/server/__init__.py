"""The server that Rasa calls. docs/serving.md describes what it promises."""
