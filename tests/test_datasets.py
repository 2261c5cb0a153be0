"""The readers of WebNLG, ToTTo and users' own pairs, and the plans that texts are given."""

import json
import tarfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin import NlgError
from nlg_plugin.english.accents import reaccented, unaccented
from nlg_plugin.planning.text_plan import plan_of_text
from nlg_plugin.profile.facts import Fact
from nlg_plugin.profile.triples import graph_order, triple_fact
from nlg_plugin.training.datasets.own import read_pairs
from nlg_plugin.training.datasets.totto import read_totto
from nlg_plugin.training.datasets.webnlg import read_webnlg

XML = """<benchmark><entries>
<entry category="Artist" eid="Id1"><modifiedtripleset>
<mtriple>Ada_Berg | birthPlace | Tromsø</mtriple>
<mtriple>Tromsø | populationTotal | "77,000"</mtriple>
</modifiedtripleset>
<lex lid="Id1">{}</lex>
</entry></entries></benchmark>"""
TEXT = "Ada Berg was born in Tromsø, a town of 77000."
ENRICHED = """<sortedtripleset><sentence>
<striple>Tromso | population_Total | 77000</striple>
<striple>Ada Berg | birthPlace | Tromsø</striple>
</sentence></sortedtripleset><text>Other text.</text><template>AGENT-1</template>"""


def test_webnlg_takes_plans_from_the_enriched_release_or_else_the_text(write):
    plain, enriched = write("a.xml", XML.format(TEXT)), write("b.xml", XML.format(ENRICHED))
    [entry] = read_webnlg(plain, "test")
    assert entry.content.facts[1] == Fact(
        "populationTotal", "population total", "77,000", about="Tromsø"
    )
    assert (entry.group, entry.plan(entry.references[0])) == ("unseen", (0, 1))
    [entry] = read_webnlg(plain, "test", enriched)
    assert (entry.references[0].text, entry.plan(entry.references[0])) == (TEXT, (1, 0))


def test_webnlg_is_read_from_a_folder_or_its_archive(write):
    Path("release/dev/2triples").mkdir(parents=True)
    write("release/dev/2triples/a.xml", XML.format(TEXT))
    with tarfile.open("release.tar.gz", "w:gz") as archive:
        archive.add("release")
    assert read_webnlg(Path("release"), "dev") == read_webnlg(Path("release.tar.gz"), "dev") != []
    with pytest.raises(NlgError, match="no WebNLG entries for train"):
        read_webnlg(Path("release"), "train")


@pytest.mark.parametrize(
    "old, new, message",
    [(" | Tromsø<", "<", "a.xml:3: bad record"), ("</lex>", "</lax>", "a.xml:6: not valid XML")],
)
def test_a_bad_webnlg_record_is_reported_with_its_line(write, old, new, message):
    with pytest.raises(NlgError, match=message):
        read_webnlg(write("a.xml", XML.replace(old, new)), "dev")


def totto(table, highlighted):
    def cell(text, columns=1, rows=1):
        spans = {"column_span": columns, "row_span": rows}
        return {"value": text.strip("*"), "is_header": text.startswith("*"), **spans}

    cells = [[cell(*c) if isinstance(c, tuple) else cell(c) for c in row] for row in table]
    titles = {"table_page_title": "Ada", "table_section_title": "", "table_section_text": ""}
    return json.dumps({"table": cells, "highlighted_cells": highlighted, **titles})


def test_totto_headers_follow_spans(write):
    table = [
        [("*Season", 1, 2), ("*League", 2), "*Cup"],
        ["*Apps", "*Goals", "*Apps"],
        [("*2001", 1, 2), "30", "7", "2"],
        ["12", "3", "1"],
    ]
    [entry] = read_totto(write("t.jsonl", totto(table, [[3, 1], [2, 3], [2, 0]])))
    assert [(fact.key, fact.value) for fact in entry.content.facts] == [
        ("page title", "Ada"),
        ("League, Goals, 2001", "3"),
        ("Cup, Apps, 2001", "2"),
        ("Season", "2001"),
    ]
    with pytest.raises(NlgError, match=r"t.jsonl:2: bad record \(the highlighted cell"):
        read_totto(write("t.jsonl", "\n" + totto(table, [[9, 0]])))


def test_own_pairs_read_alike_from_csv_and_json_lines(write):
    text = "Since 2019-03-08, Zoë has worked in Oslo."
    facts = {"name": "Zoë", "city": "Oslo", "start": "2019-03-08"}
    lines = write("p.jsonl", json.dumps({"facts": facts, "text": text}))
    sheet = write("p.csv", f"\ufeffname;city;start;Text\r\nZoë;Oslo;2019-03-08;{text}\r\n")
    [one], [other] = read_pairs(lines), read_pairs(sheet)
    assert (one.content, one.references) == (other.content, other.references)
    assert one.content.keys(one.plan(one.references[0])) == ("start", "name", "city")
    [planned] = read_pairs(write("p.csv", "name,city,text,plan\nZoë,Oslo,Hi.,city > name"))
    assert planned.references[0].given == (1, 0)


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("p.jsonl", "\n{", "p.jsonl:2: not valid JSON"),
        ("p.jsonl", '{"facts": {"a": 1}, "txt": "x"}', "p.jsonl:1: .*did you mean 'text'"),
        ("p.jsonl", '{"facts": {"a": 1}, "text": []}', "p.jsonl:1: `text` is missing"),
        ("p.jsonl", '{"facts": [["a"]], "text": "x"}', "p.jsonl:1: `facts` must be"),
        ("p.csv", "a,b\n1,2", "p.csv:1: no column is named `text`"),
        ("p.csv", "a,text\n1,x\n2,y,z", "p.csv:3: a cell has no header"),
        ("p.csv", "a,text,plan\n1,x,b", "p.csv:2: `plan` names 'b'"),
        ("p.csv", "a,text", "holds no pairs"),
    ],
)
def test_a_bad_pair_is_reported_with_its_line(write, name, content, message):
    with pytest.raises(NlgError, match=message):
        read_pairs(write(name, content))


@given(st.data())
def test_a_damaged_corpus_is_read_or_refused_in_one_line(tmp_path_factory, data):
    name, text, read = data.draw(
        st.sampled_from(
            [
                ("a.xml", XML.format(ENRICHED), lambda path: read_webnlg(path, "dev")),
                ("t.jsonl", totto([["*A"], ["b"]], [[1, 0]]), read_totto),
                ("p.jsonl", '{"facts": [["a", "b", 1]], "text": "x", "plan": ["b"]}', read_pairs),
                ("p.csv", 'a,text,plan\n1,"x, y",a\n', read_pairs),
            ]
        )
    )
    at = data.draw(st.integers(0, len(text)))
    junk = data.draw(st.sampled_from(["", "<", "[", "{", '"', ",", "\n", "null", "1", "\0"]))
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text[:at] + junk + text[at + data.draw(st.integers(0, 9)) :], encoding="utf-8")
    try:
        assert all(entry.content.facts for entry in read(path))
    except NlgError as error:
        assert name in str(error) and "\n" not in str(error)


@pytest.mark.parametrize(
    "text, plan, exact",
    [
        (
            "Aarhus Airport has a 2,777 m runway and serves Aarhus, in Denmark.",
            (1, 0, 2),
            (1, 0, 2),
        ),
        ("Aarhus Airport is in Denmark.", (2,), (2,)),
        ("The Denmarkish Aarhus Airport serves Aarhus.", (2, 0), (0,)),
    ],
)
def test_the_plan_of_a_text(text, plan, exact):
    pairs = {"city": "Aarhus", "runway": "2777.0", "country": "Denmark"}.items()
    facts = [triple_fact("Aarhus Airport", *pair) for pair in pairs]
    assert (plan_of_text(facts, text), plan_of_text(facts, text, exact=True)) == (plan, exact)


@given(st.lists(st.tuples(*[st.sampled_from("abcd")] * 2), min_size=1, max_size=8))
def test_a_walk_takes_every_triple_once_even_in_a_cycle(edges):
    facts = [triple_fact(subject, "p", value) for subject, value in edges]
    assert sorted(graph_order(facts)) == list(range(len(edges)))


def test_a_walk_goes_depth_first_from_the_root():
    edges = [("b", "c"), ("a", "b"), ("a", "d")]
    assert graph_order([triple_fact(s, "p", o) for s, o in edges]) == (1, 0, 2)


def test_accents_come_off_and_go_back_on():
    assert unaccented("Tromsø – Şehit 志村 й") == "Tromso - Sehit 志村 й"
    assert reaccented("Zoe is in Tromso.", ["Tromsø", "Zoë", "Zoe"]) == "Zoe is in Tromsø."


def test_the_releases_are_read_whole(public_data):
    def read(split):
        return read_webnlg(public_data / "webnlg2017", split, public_data / "webnlg_enriched")

    train, test = read("train"), read("test")
    assert (len(train), sum(len(entry.references) for entry in train)) == (6940, 18102)
    assert [entry.group for entry in test] == ["seen"] * 971 + ["unseen"] * 891
    whole = [
        plan_of_text(entry.content.facts, reference.text) == reference.given
        for entry in read("dev")
        for reference in entry.references
        if len(reference.given or ()) == len(entry.content.facts) > 1
    ]
    assert sum(whole) / len(whole) > 0.75
