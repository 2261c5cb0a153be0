"""Rules: what they say, and how a rules file is read. docs/rules.md describes the format."""
