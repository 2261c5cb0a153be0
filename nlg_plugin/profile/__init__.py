"""What is known of a table: what a row is, and each column's type, words and privacy."""
