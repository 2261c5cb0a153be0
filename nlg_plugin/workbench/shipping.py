"""What stands between the project and a bot that says only approved words."""

import shlex
from dataclasses import replace

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.store import DEFAULT_URL
from nlg_plugin.planning.shapes import needed
from nlg_plugin.rasa.domain import read_domain
from nlg_plugin.rasa.scaffold.project import FILES, RESPONSE, RULES, write_around_rules
from nlg_plugin.rasa.validation import Problem, problems
from nlg_plugin.wording.approved import approved_in
from nlg_plugin.wording.writer import Writer
from nlg_plugin.workbench import Json
from nlg_plugin.workbench.bench import Bench
from nlg_plugin.workbench.teaching import unheard

_SERVING_PORT = 5056


def readiness(bench: Bench) -> Json:
    """It counts wordings as `check` does."""
    project, rules = bench.project, bench.rules
    domain = read_domain(project.domain) if project.domain and not project.is_demo else None
    folder = f"{project.rules.parent}/"
    found = bench.kb.read(lambda kb: list(problems(kb, rules, domain)))
    found.sort(key=lambda problem: not problem.is_error)
    writer, tables = Writer(approved=approved_in(bench.wording_file.node)), []
    is_sound = not any(problem.is_error for problem in found)
    for table in dict.fromkeys(rule.table for rule in rules.rules if rule.table):
        try:
            needs = bench.survey(table).needs
        except NlgError:
            if is_sound:
                raise
            continue
        shapes = {need.shape for need in needs if not Writer().settled(need.request)}
        uncovered = {need.shape for need in needs if not writer.settled(need.request)}
        tables.append({"table": table, "needed": len(shapes), "lacking": len(uncovered)})
    tableless = _unapproved_without_table(bench, writer)
    found += tableless
    is_approved = not tableless and not any(table["lacking"] for table in tables)
    options = _options(bench) + " --approved-only" * is_approved
    return {
        "tables": tables,
        "problems": [
            {"text": one.message.removeprefix(folder), "isError": one.is_error} for one in found
        ],
        "unheard": unheard(bench),
        "canWriteBot": not _obstacle(bench),
        "hasBot": bool(project.domain),
        "check": f"nlg-plugin check {options}",
        "serve": f"nlg-plugin serve {options}",
    }


def write_bot(bench: Bench) -> None:
    """The files that `init` writes beside the rules."""
    if obstacle := _obstacle(bench):
        raise NlgError(obstacle)
    folder, rules, tables = bench.project.rules.parent, bench.rules, _public_tables(bench)
    try:
        bench.kb.read(lambda kb: write_around_rules(kb, tables, rules, folder, _SERVING_PORT))
    except OSError as error:
        raise NlgError(f"cannot write to {folder} ({error.strerror}); check the folder") from error


def _unapproved_without_table(bench: Bench, writer: Writer) -> list[Problem]:
    """Fix goes by table, so it does not show these keyword rules."""
    rules = replace(bench.rules, rules=tuple(r for r in bench.rules.rules if not r.table))
    needs = bench.kb.read(lambda kb: needed(kb, rules))
    lacking = dict.fromkeys(need.rule for need in needs if not writer.settled(need.request))
    fault = "has no approved sentence; run `nlg-plugin wording draft`, and approve one in the file"
    return [Problem(f"{rule.origin}: {rule.response} {fault}", False) for rule in lacking]


def _obstacle(bench: Bench) -> str | None:
    for path in (bench.project.rules.parent / name for name in FILES if name != RULES):
        if path.exists() or path.is_symlink():
            return f"{path} exists, and nothing is overwritten; add the rules to that bot"
    if not _public_tables(bench):
        return f"no public table is answered by {RESPONSE}; add one under Start"
    return None


def _public_tables(bench: Bench) -> list[str]:
    """The bot has no log-in, and its training data lists cells."""
    rules = bench.rules
    bare = [r for r in rules.rules if r.response == RESPONSE and r.table and not r.intents]
    with bench.kb.snapshot() as kb:
        public = (r for r in bare if not r.where and not kb.view(r.view, rules.hints).is_owned())
        return [rule.table for rule in public]


def _options(bench: Bench) -> str:
    project = bench.project
    is_default = project.db == DEFAULT_URL or project.borrows_table
    named = {
        "--db": None if is_default else bench.kb,  # which is shown without its password
        "--rules": project.rules,
        "--wording": project.saved_wording,
        "--domain": next(iter(project.domain), None),
    }
    return shlex.join(str(word) for pair in named.items() if pair[1] for word in pair)
