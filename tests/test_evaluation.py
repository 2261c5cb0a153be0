import json
from pathlib import Path

from nlg_plugin.english.headers import label_of
from nlg_plugin.evaluation.wording_scores import read_cases
from nlg_plugin.training.corpus import read_schemas
from nlg_plugin.training.json_lines import read_records


def test_held_out_frames(cli, root, drafter):
    figures = json.loads(
        cli("evaluate", "frames", root / "training/frames", "--limit", 20, "--json")
    )
    assert figures["served_state_every_value"] == 1
    assert figures["first_choice_markers_in_order"] >= 0.95
    assert figures["generator_share"] > 0.5


def test_rates_come_from_the_labels(cli, write, drafter):
    Path("tables").mkdir()
    write("tables/films.csv", "title,director\nHeat,Michael Mann\nAlien,Ridley Scott\n")
    case = {"file": "films.csv", "table": "films", "focus": "director", "given": ["title"]}
    cases = [{**case, "id": str(n), "row": n, "say": [], "answer": "first"} for n in range(2)]
    write("c.jsonl", "\n".join(map(json.dumps, cases)))
    figures = json.loads(cli("evaluate", "wording", "c.jsonl", "--unlabelled", "todo", "--json"))
    assert (figures["generator_share"], figures["false_after_checks"]) == (1, None)
    sheet = read_records(Path("todo"), dict)
    assert figures["unlabelled"] == len(sheet) >= 2
    labels = [{"key": s["key"], "true": "Heat" in s["text"], "natural": True} for s in sheet]
    write("c_labels.jsonl", "\n".join(map(json.dumps, labels)))
    figures = json.loads(cli("evaluate", "wording", "c.jsonl", "--json"))
    assert (figures["false_before_checks"], figures["false_after_checks"]) == (0.5, 0.5)
    assert (figures["awkward"], figures["unlabelled"]) == (0, 0)


def test_candidates_for_labelling(cli, write, drafter):
    columns = {"title": ["Heat"], "director": ["Michael Mann"]}
    table = {"table": "films", "columns": columns, "plans": [["director", "first", "title"]]}
    lines = cli("evaluate", "candidates", write("t.jsonl", json.dumps(table))).splitlines()
    assert lines
    assert all(json.loads(line)["wording"].startswith("{director}") for line in lines)


def test_no_measured_table_is_in_the_training_data(root, public_data):
    folder = root / "training"
    schemas = read_schemas(folder / "frames") + read_schemas(folder / "frames/cautious")
    trained = [list(schema.columns) for schema in schemas]
    trained += read_records(folder / "mistakes/tables", lambda record: list(record["columns"]))
    headers = [set(map(label_of, columns)) for columns in trained]
    halves = []
    for half in ("dev", "test"):
        cases = read_cases(folder / f"wording_eval/{half}.jsonl")
        assert sum(case.request.content.pin == "first" for case in cases) >= len(cases) / 3
        used = {}
        for case in cases:
            used.setdefault(case.request.table, set()).update(map(label_of, case.row))
        assert not [table for table, labels in used.items() if any(labels <= h for h in headers)]
        halves.append(set(used))
    assert not halves[0] & halves[1]
