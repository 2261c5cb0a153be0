"""Rasa's own template engine behind a minimal server. It runs in Rasa's environment."""

import sys
from typing import Any

from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from sanic import Sanic, response

app = Sanic("templates")
engine = TemplatedNaturalLanguageGenerator(Domain.load(sys.argv[1]).responses)


@app.get("/health")
async def health(_: Any) -> Any:
    return response.json({})


@app.post("/nlg")
async def nlg(request: Any) -> Any:
    body = request.json  # it takes the slots as they are, and rebuilds no tracker
    slots, channel = body["tracker"]["slots"], body["channel"]["name"]
    return response.json(engine.generate_from_slots(body["response"], slots, channel))


app.run("127.0.0.1", int(sys.argv[2]), access_log=False)
