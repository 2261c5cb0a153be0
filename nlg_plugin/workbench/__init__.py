"""The page on which a team tries questions, fixes phrases and approves them.

The modules here answer the page's requests, and `page/` is what the browser runs.
"""

from typing import Any

Json = dict[str, Any]
