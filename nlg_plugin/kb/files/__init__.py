"""Reads CSV, JSON and xlsx files as a header and rows of cell text."""
