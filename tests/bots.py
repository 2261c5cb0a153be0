"""Builds a bot from text, and a database from SQL."""

from dataclasses import replace
from pathlib import Path

import sqlalchemy as sa
from conversation import Conversation, InProcess

from nlg_plugin.assembly import build_pipeline, open_knowledge


def bot_with(rules, domain=None, db=None, use_models=False, writer=None):
    Path("rules.yml").write_text(rules, encoding="utf-8")
    if domain:
        Path("domain.yml").write_text(domain, encoding="utf-8")
    knowledge = open_knowledge(db, Path("rules.yml"))
    pipeline = build_pipeline(
        knowledge, domain=domain and Path("domain.yml"), use_models=use_models
    )
    return Conversation(InProcess(replace(pipeline, writer=writer or pipeline.writer)))


def execute(url, *statements):
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
