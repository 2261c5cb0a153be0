"""A custom action that passes arguments to a domain response and to a rule."""

from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

TIP = "Ikiru"


class GiveTip(Action):
    def name(self) -> str:
        return "action_tip"

    def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]
    ) -> list[dict[str, Any]]:
        dispatcher.utter_message(response="utter_tip", film=TIP)
        dispatcher.utter_message(response="utter_director", movie=TIP)
        return []
