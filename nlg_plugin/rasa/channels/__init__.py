"""What each of Rasa's channels can carry, and replies made to fit."""
