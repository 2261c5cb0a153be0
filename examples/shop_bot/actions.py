"""The bot's one custom action. It stands in for your own log-in, and is not fit to be one."""

import os
import sqlite3
from contextlib import closing
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

DATABASE = os.environ["NLG_PLUGIN_DB"].removeprefix("sqlite:///")
CUSTOMER = "SELECT id, name FROM customers WHERE email = lower(trim(?)) AND login_code = trim(?)"


class DemoLogIn(Action):
    def name(self) -> str:
        return "action_demo_log_in"

    def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]
    ) -> list[dict[str, Any]]:
        answers = tracker.get_slot("email"), tracker.get_slot("code")
        with closing(sqlite3.connect(DATABASE)) as connection:
            customer, name = connection.execute(CUSTOMER, answers).fetchone() or (None, None)
        if customer is None:
            dispatcher.utter_message(response="utter_not_logged_in")
        else:
            dispatcher.utter_message(response="utter_logged_in", name=name)
        return [SlotSet("customer", customer), SlotSet("email", None), SlotSet("code", None)]
