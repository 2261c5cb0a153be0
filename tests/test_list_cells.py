"""Cells that are lists by their looks, with no hint."""

import pytest
from bots import bot_with
from club import club, said


@pytest.mark.parametrize(
    "cells, spoken",
    [
        (["gym;bar", "bar"], "gym and bar"),
        (["gym | bar | pool", "bar"], "gym, bar and pool"),
        (["gym,bar", "bar"], "gym and bar"),
        (["Bergen, Norway", "Norway"], "Bergen, Norway"),
    ],
)
def test_a_list_is_said_as_one(cli, write, cells, spoken):
    cli("kb", "load", write("t.csv", 'name,features\nAstor,"{}"\nZen,"{}"\n'.format(*cells)))
    rules = "rules: [{response: a, table: t, where: {name: x}, focus: features}]"
    assert said(bot_with(rules), "/ask", x="Astor").endswith(f" {spoken}.")
    verbatim = "tables: {t: {columns: {features: {format: verbatim}}}}\n"
    assert said(bot_with(verbatim + rules), "/ask", x="Astor").endswith(f" {cells[0]}.")


@pytest.mark.parametrize(
    "keys, text",
    [
        ("count: true, focus: tags", "I found 3 tags."),
        ("count: true, group: tags", "camp (3), sale (2) and hike (1) have the most products."),
        ("aggregate: sum, focus: price, group: tags", "camp (223), sale (210) and hike (90) have"),
        ("where: {tags: x}, focus: name", "I found 2 products with the tags sale: Tent and Boots."),
    ],
)
def test_its_items_are_counted_and_grouped(database, keys, text):
    entities = {"x": "sale"} if "where" in keys else {}
    reply = said(club(f"table: products, {keys}", url=database), "/ask", **entities)
    assert reply.lower().startswith(text.lower()), reply
