"""The question reader: a pretrained encoder, and a grid of the question's words by the columns."""
