"""From facts to a sentence: approved, generated, templated or plain."""
