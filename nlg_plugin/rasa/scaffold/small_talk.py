"""What the bot hears and says besides questions about its tables."""

from collections.abc import Sequence

from nlg_plugin.english.grammar import join_list
from nlg_plugin.english.sentences import SENTENCES

UNANSWERED = SENTENCES["unavailable"]

_MOST_TOPICS, _MOST_EXAMPLES = 6, 3
_HEARD = {
    "greet": "hello|hi|hey|hi there|hello there|hey there|hiya|howdy|good morning|good afternoon|"
    "good evening|morning|afternoon|evening|hello again|greetings|hey, how are you",
    "thank": "thanks|thank you|thanks a lot|many thanks|cheers|great, thanks|thank you very much|"
    "ok thanks|thx|perfect, thank you|much appreciated|brilliant, cheers",
    "goodbye": "bye|goodbye|bye bye|see you|see you later|good night|cheers, bye|thanks, bye|"
    "ok bye|that's all|that's all for now|bye for now|thank you, goodbye|have a nice day",
    "help": "help|help me|help please|I need help|can you help|what can you do|what can I ask|"
    "what can I ask you|how does this work|show me some examples|who are you|what do you do|"
    "I need some help|I'm lost",
    "human": "I want to speak to a human|talk to a person|human|human please|agent|live agent|"
    "can I speak to someone|get me a real person|are you a bot|are you human|"
    "I want to talk to an agent|put me through to a human|let me speak to a person",
}
EXAMPLES = {intent: heard.split("|") for intent, heard in _HEARD.items()}


def responses(topics: Sequence[str], questions: Sequence[str]) -> dict[str, str]:
    more = ["more"] if len(topics) > _MOST_TOPICS else []
    topic = join_list([*topics[:_MOST_TOPICS], *more])
    examples = "".join(f"\n- {question}" for question in questions[:_MOST_EXAMPLES])
    texts = {
        "utter_greet": f"Hello! Ask me about {topic}.",
        "utter_thank": "You're welcome.",
        "utter_goodbye": "Goodbye.",
        "utter_help": f"I answer questions about {topic}. For example:{examples}",
        "utter_human": f"I'm a bot, and I can't pass you to a person. I can answer about {topic}.",
        "utter_default": "Sorry, I didn't get that.",
        "utter_answer": UNANSWERED,  # nlg_rules.yml answers this
    }
    # A name in braces would be taken for a slot.
    return {name: text.replace("{", "(").replace("}", ")") for name, text in texts.items()}
