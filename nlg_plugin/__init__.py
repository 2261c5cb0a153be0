"""Response generation for Rasa assistants. Only the names in `__all__` are public."""

from nlg_plugin.api import ask, realize
from nlg_plugin.errors import NlgError
from nlg_plugin.wording.reply import Reply

__all__ = ["NlgError", "Reply", "ask", "realize"]
