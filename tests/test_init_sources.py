"""`init` from several files, and from a database."""

from pathlib import Path

from bots import bot_with, execute

from nlg_plugin.rules.yaml_file import read_yaml


def written(name):
    return read_yaml(Path(name)).value


def test_several_files_share_one_rule_and_one_help(cli, write):
    teas = write("teas.csv", "name,price\nChai,$4\nSencha,$6\n")
    cli("init", teas, write("shops.csv", "name,city\nLeaf {1},Oslo\nKettle,Rome\n"))
    bot = bot_with(Path("nlg_rules.yml").read_text(), Path("domain.yml").read_text())
    assert "$6" in bot.text("what is the price of Sencha", "utter_answer")
    assert "Rome" in bot.text("what is the city of Kettle", "utter_answer")
    assert bot.text("help", "utter_help").splitlines()[:3] == [
        "I answer questions about teas and shops. For example:",
        "- What is the price of Chai?",
        "- What is the city of Leaf (1)?",
    ]


def test_a_database_s_people_and_what_is_theirs_are_left_out(cli):
    execute(
        url := "sqlite:///shop.db",
        "create table teas (name text, price real)",
        "create table customers (id integer primary key, name text)",
        "create table baskets (label text, buyer integer references customers(id))",
        "insert into teas values ('Chai', 4)",
        "insert into customers values (1, 'Ada Byrne')",
    )
    assert "about people: baskets, customers." in cli("init", "--db", url)
    assert written("nlg_rules.yml")["rules"] == [{"response": "utter_answer", "table": "teas"}]
    assert not any("Ada" in file.read_text() for file in Path().rglob("*.yml"))


def test_it_needs_one_source(cli):
    assert "name some files, or else pass --db" in cli("init", fails=True)
