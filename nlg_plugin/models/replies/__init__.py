"""The reply model, which drafts and ranks the sentences of a keyword rule."""
