"""The content planner, which orders a sentence's facts."""
