"""Keeps the released import path of the delexicalizer, which serving uses too."""

from nlg_plugin.delexicalize import delexicalize

__all__ = ["delexicalize"]
