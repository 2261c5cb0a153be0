"""The knowledge base: tables in a SQL database, and the files they come from."""
