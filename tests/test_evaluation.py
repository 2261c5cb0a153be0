import json
from pathlib import Path

import pytest

from nlg_plugin.english.headers import label_of
from nlg_plugin.training.json_lines import read_records


def test_held_out_frames(cli, root, drafter):
    figures = json.loads(
        cli("evaluate", "frames", root / "training/frames", "--limit", 20, "--json")
    )
    assert figures["served_state_every_value"] == 1
    assert figures["first_choice_markers_in_order"] >= 0.95
    assert figures["generator_share"] > 0.5


@pytest.fixture
def cases(write):
    Path("tables").mkdir()
    rows = "Heat,7,x1,x2,x3,Michael Mann,1995\nAlien,8,y1,y2,y3,Ridley Scott,1979\n"
    write("tables/films.csv", "title,film_id,hash,slug,uuid,director,year\n" + rows)
    cases = [{"row": row, "given": ["title"], "focus": "director"} for row in range(2)]
    hints = {"columns": {"director": {"says": "{it} is by {}."}}}
    return write("c.jsonl", json.dumps({"table": "films", "cases": cases, "hints": hints}))


def labelled(cli, write, label, *command):
    cli("evaluate", *command, "--unlabelled", "todo")
    labels = ({"key": s["key"], "label": label(s)} for s in read_records(Path("todo"), dict))
    write("c_labels.jsonl", "\n".join(map(json.dumps, labels)))
    return json.loads(cli("evaluate", *command, "--json"))


@pytest.mark.parametrize("flags, source", [((), "generator"), (("--hints",), "template")])
def test_rates_come_from_the_labels(cli, write, cases, flags, source):
    figures = labelled(
        cli, write, lambda s: "N" if "Heat" in s["text"] else "F", "wording", cases, *flags
    )
    assert figures["all"] == {"labelled": 2, "natural": 0.5, "false": 0.5}
    assert (figures["sources"], figures["unlabelled"]) == ({source: 2}, 0)


def test_a_description_is_compared_blind(cli, write, cases):
    figures = labelled(cli, write, lambda s: "AB"["hash" in s["A"]], "descriptions", cases)
    assert (figures["won"], figures["lost"]) == (1, 0)


def test_candidates_for_labelling(cli, write, drafter):
    columns = {"title": ["Heat"], "director": ["Michael Mann"]}
    table = {"table": "films", "columns": columns, "plans": [["director", "first", "title"]]}
    lines = cli("evaluate", "candidates", write("t.jsonl", json.dumps(table))).splitlines()
    assert lines
    assert all(json.loads(line)["wording"].startswith("{director}") for line in lines)


def test_no_measured_table_is_in_the_training_data(root):
    def labels_in(path, columns):
        return read_records(root / "training" / path, lambda r: {*map(label_of, columns(r))})

    trained = [
        labels
        for folder in ("phrases", "drafts", "frames")
        for labels in labels_in(folder, lambda record: record["columns"])
    ]
    for half in ("dev", "test"):
        for measured in labels_in(f"wording_eval/{half}.jsonl", lambda r: r["hints"]["columns"]):
            assert max(len(measured & labels) for labels in trained) < max(len(measured), 5)
