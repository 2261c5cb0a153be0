"""A workbench in this process, asked as its page asks."""

from pathlib import Path

from starlette.testclient import TestClient

from nlg_plugin.workbench.app import create_app
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.project import chosen

CAFES = """\
name,city,price,has_terrace,chef,password
Zen,Leeds,$38,yes,Aiko Mori,koi-2291
Lupe,York,$24,no,Ana Reyes,sol-8841
Nove,Whitby,$31,no,Giulia Neri,uva-5520
"""
RULES = """\
# Our bot.
tables:
    cafes:
        subject: name   # not the chef
        columns:
            chef: { label: cook }

rules:
-   intent: ask_price
    response: utter_price
    table: cafes
    where: { name: cafe }
    focus: price
    answer: last
# Anything else.
-   {response: utter_answer, table: cafes}
"""
FILES = "--rules", "nlg_rules.yml", "--wording", "wording.yml"


class Page:
    def __init__(self, scratch, db=None, rules="nlg_rules.yml", use_models=False):
        project = chosen(db, rules and Path(rules), None, scratch)
        self.client = TestClient(
            create_app(Bench(project, use_models=use_models)), "http://127.0.0.1"
        )
        self.revision = ""
        self.reload()

    def reload(self):
        self.overview = self("overview")
        return self.overview

    def __call__(self, job, status=200, **arguments):
        headers = {"X-Revision": self.revision}
        response = self.client.post(f"/api/{job}", json=arguments, headers=headers)
        assert response.status_code == status, response.text
        body = response.json()
        self.revision = body.get("revision", self.revision)
        return body if status == 200 else body["error"]

    def load(self, name, content, **options):
        parameters, headers = {"file": name, **options}, {"X-Revision": ""}
        body = self.client.post("/api/load", params=parameters, content=content, headers=headers)
        self.reload()
        return body.json()

    def say(self, user, response="utter_answer", **step):
        steps = [{"user": user, "response": response, **step}]
        return self("say", events=[], steps=steps)["replies"][0]

    def lines(self, table="cafes"):
        return {line["id"]: line for line in self("phrases", table=table, limit=999)["lines"]}

    def save(self, column, text=None, label=None, approved=True, status=200):
        line = self.lines()[f"column 0 {column}"]
        typed = {"label": label or line["label"], "text": text or line["text"]}
        return self("save_line", status, table="cafes", id=line["id"], approved=approved, **typed)

    def approve_all(self, table):
        self("approve_all", table=table, digest=self("phrases", table=table)["digest"])
