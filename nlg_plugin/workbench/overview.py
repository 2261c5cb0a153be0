"""What every screen needs: the project, its tables and its rules."""

from pathlib import Path

from nlg_plugin.dialogue.filling import FilledBy
from nlg_plugin.errors import NlgError
from nlg_plugin.rasa.domain import Domain, read_domain
from nlg_plugin.wording.approved import approved_in
from nlg_plugin.workbench import Json, plans
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.project import Project


def overview(bench: Bench) -> Json:
    project = bench.project
    about = {
        "folder": Path.cwd().name if project.is_demo else project.rules.resolve().parent.name,
        "isDemo": project.is_demo,
        "hasLocalProject": project.is_demo and Project.of(None, None, None).has_database,
        "useModels": bench.use_models,
        "files": {
            "rules": project.rules.name,
            "wording": project.wording.name,
            "tests": project.tests.name,
        },
    }
    try:
        return about | _contents(bench)
    except NlgError as error:
        return about | {"problem": str(error), "tables": [], "rules": []}


def open_local(bench: Bench) -> None:
    """Leaves the demo for the project in the working folder."""
    if bench.project.is_demo:
        bench.open(Project.of(None, None, None))


def _contents(bench: Bench) -> Json:
    project, rules = bench.project, bench.rules
    approved_in(bench.wording_file.node)
    domain = read_domain(project.domain) if project.domain else Domain()
    names = bench.kb.read(lambda kb: list(kb.tables())) if project.has_database else []
    ruled, listed = {rule.table for rule in rules.rules if rule.table}, plans.listed(bench)
    owners = [slot for hints in rules.hints.tables.values() for slot in hints.owner.values()]
    slots = [slot for rule in listed for slot in rule["slots"]]
    slots += [slot for slot, by in domain.declared.slots.items() if by is FilledBy.CODE]
    return {
        "tables": [
            {"name": name, "hasRule": name in ruled}
            for name in sorted({*names, *ruled}, key=lambda name: (name not in ruled, name.lower()))
        ],
        "rules": listed,
        "owners": list(dict.fromkeys(owners)),
        "slots": list(dict.fromkeys([*owners, *slots])),
        "intents": sorted(domain.names.get("intents", ())),
    }
