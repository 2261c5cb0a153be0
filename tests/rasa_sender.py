"""Runs in Rasa's environment. Sends each reply on stdin through Rasa's own output class.

Every client is pointed at the stand-in whose port is the argument, and can reach nothing else.
"""

import asyncio
import json
import sys

PORT = int(sys.argv[1])
URL = f"http://127.0.0.1:{PORT}"


def only_the_stand_in(event, arguments):
    if event == "socket.connect" and arguments[1][:2] != ("127.0.0.1", PORT):
        raise OSError("only the stand-in may be reached")
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        raise OSError("no name may be looked up")


def output_for(channel):
    from aiogram.bot.api import TelegramAPIServer
    from fbmessenger import MessengerClient
    from rasa.core.channels import facebook, slack, telegram, twilio

    if channel == "telegram":
        output = telegram.TelegramOutput("1:made-up")
        output.server = TelegramAPIServer.from_base(URL)
    elif channel == "slack":
        output = slack.SlackBot("made-up")
        output.client.base_url = f"{URL}/"
    elif channel == "facebook":
        output = facebook.MessengerBot(MessengerClient("made-up"))
        output.messenger_client.graph_url = URL
    else:
        output = twilio.TwilioOutput("ACmadeup", "made-up", "+15005550006")
        output.api.base_url = URL
    assert output.name() == channel
    return output


async def send(channel, reply):
    """Returns the event that the tracker would keep."""
    from rasa.core.actions.action import create_bot_utterance
    from rasa.core.nlg.callback import CallbackNaturalLanguageGenerator

    assert CallbackNaturalLanguageGenerator.validate_response(reply)
    event, output = create_bot_utterance(reply), output_for(channel)
    try:
        await output.send_response("1", event.message())
    finally:
        if channel == "telegram":
            await output.session.close()
    return event.as_dict()


async def parse(payload):
    from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
    from rasa.shared.nlu.training_data.message import Message

    return YAMLStoryReader.unpack_regex_message(Message({"text": payload})).data


async def duckling(matches):
    from rasa.nlu.extractors.duckling_entity_extractor import convert_duckling_format_to_rasa

    return convert_duckling_format_to_rasa(matches)


async def main():
    answers, sys.stdout = sys.stdout, sys.stderr
    for request in sys.stdin:
        job, *arguments = json.loads(request)
        try:
            answer = await {"send": send, "parse": parse, "duckling": duckling}[job](*arguments)
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    sys.addaudithook(only_the_stand_in)
    asyncio.run(main())
