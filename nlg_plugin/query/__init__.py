"""What is asked of a table, what may be read of it, and what came back. No database is here."""
