"""The focus model, which picks the column that a question asks for."""
