"""The paper's generator, which writes free text."""
