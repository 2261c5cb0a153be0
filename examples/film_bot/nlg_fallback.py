"""For Rasa's `nlg: type:`. Asks the nlg-plugin server, and the domain when that gives no answer.

Copy this file into the bot's folder, and write in endpoints.yml:

    nlg:
      type: nlg_fallback.ServerOrDomain
      url: http://127.0.0.1:5056/nlg
      timeout: 3
"""

import asyncio
import logging
from typing import Any

from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.core.nlg.callback import CallbackNaturalLanguageGenerator

logger = logging.getLogger(__name__)


# Only a subclass of this one is given the domain's responses by `rasa run`.
class ServerOrDomain(TemplatedNaturalLanguageGenerator):
    def __init__(self, endpoint_config: Any, domain: Any) -> None:
        super().__init__(domain.responses)
        self._server = CallbackNaturalLanguageGenerator(endpoint_config)
        self._timeout = float(endpoint_config.kwargs.get("timeout", 3))

    async def generate(
        self, utter_action: str, tracker: Any, output_channel: str, **kwargs: Any
    ) -> Any:
        asking = self._server.generate(utter_action, tracker, output_channel, **kwargs)
        try:
            return await asyncio.wait_for(asking, self._timeout)
        except Exception as error:  # only its type is logged, since its text may hold the token
            logger.warning("The NLG server failed (%s); using the domain.", type(error).__name__)
        return await super().generate(utter_action, tracker, output_channel, **kwargs) or {}
