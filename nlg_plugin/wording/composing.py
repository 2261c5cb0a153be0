"""Joins the phrases of a row's facts into sentences, in the order of a plan. It needs no model.

A clause is moved and joined whole, so no value can end up in another's role.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nlg_plugin.english.grammar import capitalize, join_list, plural
from nlg_plugin.profile.facts import Content, Plan
from nlg_plugin.profile.frame import Frame
from nlg_plugin.profile.phrase import IT, VALUE, Clause, Phrase
from nlg_plugin.wording.plain import PEOPLE
from nlg_plugin.wording.statements import Statement, plural_predicate, statement

_MOST_IN_A_SENTENCE = 3
_SLOT = re.compile(r"\0(\d+)\0")
# Never with "not", which would then reach the next clause too.
_SHARED_VERBS = (
    re.compile(r"((is|are|was|were) )?(?!not )[a-z]+ (?=(at|by|for|from|in|on|to|with) )"),
    re.compile(r"(is|are|was|were) (?=(\w+ed|born|made|built|sold) (at|by|for|from|in|on|to) )"),
    re.compile(r"(has|have|had) (?!not |been |no |never |\w+ed \0)"),
)
_FRONTED = (
    (re.compile(r"(?:has|have|had|comes? with) (?!not |been |no |\w+ed )(.*)"), "with {}"),
    (re.compile(r"(?:is|are|was|were) ((?:\w+ed|made|built|written|sold) .*)"), "{}"),
)
_MAY_BE_A_PERSON = re.compile(r"(er|or|ist|ian|ant|ent|ee|man)$")
_THINGS = frozenset(
    "order transfer restaurant event payment shipment appointment apartment".split()
)


@dataclass(frozen=True)
class Words:
    """How a table's rows are spoken of. `name` has columns in braces."""

    noun: str
    name: str | None = None
    phrases: Mapping[str, Phrase] = field(default_factory=dict)


@dataclass(frozen=True)
class Composed:
    text: str
    plan: Plan


def compose(
    content: Content, words: Words, plan: Plan | None, *, of_several: bool
) -> list[Composed]:
    """Each way to say the facts, the best first. With `of_several` they are several rows' facts."""
    name, named = _name(content, words, plan)
    order = plan or _order(content, named)
    at = order.index(named[0]) if named else len(order)
    focus = content.focus
    is_plural = of_several and (not named or focus in named)
    said = {
        index: statement(index, fact, words.phrases.get(fact.key), of_several=is_plural)
        for index, fact in enumerate(content.facts)
        if index not in named
    }
    before = [said[index] for index in order[:at]]
    after = [said[index] for index in order[at + len(named) :]]
    row = _Row(name, words.noun, is_plural)
    if not named:
        texts = [row.unnamed(before, opens=content.pin == "first")]
    elif not before and not after:
        texts = [
            f"{name} {row.be} {row.the}" if content.pin == "first" else f"{row.the} {row.be} {name}"
        ]
    elif not before:
        texts = row.named_first(after)
    else:
        texts = [
            row.named_later(before, after, is_answer=focus in named, opens=content.pin == "first")
        ]
    return [Composed(_filled(text, content), order) for text in dict.fromkeys(texts)]


def _name(content: Content, words: Words, plan: Plan | None) -> tuple[str, Plan]:
    """The row's name with its slots, and its facts. A hinted name needs them all, in its order."""
    keys = [fact.key for fact in content.facts]
    if words.name and {*re.findall(r"(?<!\{)\{([^{}]+)\}", words.name)} <= {*keys}:
        frame = Frame.parse(words.name, keys)
        start = plan.index(frame.plan[0]) if plan else 0
        if not plan or plan[start : start + len(frame.plan)] == frame.plan:
            return frame.join(_slot), frame.plan
    if content.subject is None:
        return "", ()
    is_code = re.search(r"\b(number|ID|code)$", content.facts[content.subject].label)
    prefix = f"{content.facts[content.subject].label if words.noun == 'entry' else words.noun} "
    return (prefix if is_code else "") + _slot(content.subject), (content.subject,)


def _order(content: Content, named: Plan) -> Plan:
    focus = content.focus
    others = [index for index in range(len(content.facts)) if index not in named and index != focus]
    if focus is None:
        return (*named, *others)
    if focus in named:
        return (*named, *others) if content.pin == "first" else (*others, *named)
    return (focus, *named, *others) if content.pin == "first" else (*named, *others, focus)


@dataclass(frozen=True)
class _Row:
    name: str
    noun: str
    is_plural: bool

    @property
    def the(self) -> str:
        head, _, last = self.noun.rpartition(" ")
        return " ".join(filter(None, ["the", head, plural(last) if self.is_plural else last]))

    @property
    def be(self) -> str:
        return "are" if self.is_plural else "is"

    @property
    def _is_person(self) -> bool:
        return self.noun.rpartition(" ")[2] in PEOPLE

    @property
    def _is_thing(self) -> bool:
        last = self.noun.rpartition(" ")[2]
        return last in _THINGS or not (
            self._is_person or last == "entry" or _MAY_BE_A_PERSON.search(last)
        )

    def unnamed(self, facts: Sequence[Statement], *, opens: bool) -> str:
        """ "The film that came out in 1995 was directed by Michael Mann"."""
        if opens and facts[0].opening:
            return _said(facts[0].opening, facts[0], self._narrowed(self.the, facts[1:]))
        *known, asked = facts
        row = self._narrowed(self.the, known)
        verb = "" if asked.main.head else (asked.main.predicate or "").partition(" ")[0]
        if not known or (verb and (verb not in ("is", "are") or " whose " not in row)):
            return _said(asked.main, asked, row)
        return f"for {row}, {self._again([asked])}"

    def named_first(self, facts: Sequence[Statement]) -> list[str]:
        count = -(-len(facts) // _MOST_IN_A_SENTENCE)
        size = -(-len(facts) // count)
        first, *later = (facts[at : at + size] for at in range(0, len(facts), size))
        joined = ". ".join(
            [self._joined(first, self.name), *(capitalize(self._again(f)) for f in later)]
        )
        if not 1 < len(facts) <= _MOST_IN_A_SENTENCE:
            return [joined]
        *known, last = facts
        aside = _said(last.main, last, f"{self.name}{self._aside(known)},").removesuffix(",")
        apart = f"{self._joined(known, self.name)}. {capitalize(self._again([last]))}"
        return [joined, apart, *([aside] if last.main.predicate and not last.main.head else [])]

    def named_later(
        self,
        before: Sequence[Statement],
        after: Sequence[Statement],
        *,
        is_answer: bool,
        opens: bool,
    ) -> str:
        first, named = before[0], self.name + self._aside(after)
        if (
            len(before) == 1
            and after
            and not opens
            and after[0].main.text.startswith(f"{IT} ")
            and (fronted := _fronted(first))
        ):
            return f"{fronted}, {self.named_first(after)[0]}"
        if first.opening and not is_answer and (opens or len(before) == 1):
            row = f"{self._narrowed(self.the, before[1:])}, {named}" if before[1:] else named
            ends_with_row = first.opening.text.endswith(IT)
            return _said(
                first.opening, first, row if ends_with_row or "," not in row else f"{row},"
            )
        # Only an answer is known to be the one row that fits.
        row = self.the if is_answer or self.is_plural else f"one {self.noun}"
        return f"{self._narrowed(row, before)} {self.be} {named}"

    def _joined(self, facts: Sequence[Statement], row: str | None) -> str:
        """ "Heat came out in 1995 and runs for 170 minutes, and its rating is 8.3"."""
        clauses: list[str] = []
        for run in _runs([(fact.main, fact) for fact in facts]):
            clause, fact = run[0]
            if row and not clauses:
                is_simple = clause.predicate and not clause.head
                clauses.append(
                    f"{row} {_coordinated(run)}" if is_simple else _said(clause, fact, row)
                )
            else:
                clauses.append(self._with_pronoun(run))
        return clauses[0] if len(clauses) == 1 else f"{', '.join(clauses[:-1])}, and {clauses[-1]}"

    def _again(self, facts: Sequence[Statement]) -> str:
        return self._joined(facts, None)

    def _with_pronoun(self, run: Sequence[tuple[Clause, Statement]]) -> str:
        """A person is "they". A row that may or may not be one goes by its noun."""
        clause, fact = run[0]
        if self.is_plural or self._is_person:
            subject, owner, other = "they", "their", "them"
        elif self._is_thing:
            subject, owner, other = "it", "its", "it"
        else:
            subject, owner, other = self.the, f"{self.the}'s", self.the
        if clause.head:
            return f"{owner} {clause.head} {_predicate(clause, fact)}"
        if not clause.predicate:
            is_clear = subject == other and not re.search(r"\{it\}['’]", clause.text)
            text = _said(clause, fact, other if is_clear or clause.text.endswith(IT) else self.the)
            return text[0].lower() + text[1:]
        if subject == "they" and not self.is_plural:
            run = [(Clause("", plural_predicate(c.predicate or "")), f) for c, f in run]
        return f"{subject} {_coordinated(run)}"

    def _narrowed(self, row: str, facts: Sequence[Statement]) -> str:
        return f"{row} {self._relative(facts, 'that')}".rstrip()

    def _aside(self, facts: Sequence[Statement]) -> str:
        if not facts:
            return ""
        if self._is_person or self._is_thing:
            return f", {self._relative(facts, 'who' if self._is_person else 'which')}"
        return f", {self._narrowed(self.the if self.is_plural else f'a {self.noun}', facts)}"

    def _relative(self, facts: Sequence[Statement], pronoun: str) -> str:
        clauses = []
        for run in _runs([(fact.joinable, fact) for fact in facts]):
            head = run[0][0].head
            clauses.append(f"{f'whose {head}' if head else pronoun} {_coordinated(run)}")
        return join_list(clauses)


def _fronted(fact: Statement) -> str | None:
    """ "With 30 pieces", "Directed by Michael Mann"."""
    predicate = "" if fact.main.head else _predicate(fact.main, fact)
    for pattern, form in _FRONTED:
        if match := pattern.fullmatch(predicate):
            return form.format(match[1])
    return None


def _runs(clauses: Sequence[tuple[Clause, Statement]]) -> list[list[tuple[Clause, Statement]]]:
    """Neighbours that have the row as their subject share it."""
    runs: list[list[tuple[Clause, Statement]]] = []
    for clause, fact in clauses:
        last = runs[-1][-1][0] if runs else None
        if last and all(c.predicate and not c.head for c in (last, clause)):
            runs[-1].append((clause, fact))
        else:
            runs.append([(clause, fact)])
    return runs


def _coordinated(run: Sequence[tuple[Clause, Statement]]) -> str:
    """ "was developed by Valve and published by Sierra": a verb that all share is said once."""
    predicates = [_predicate(clause, fact) for clause, fact in run]
    for pattern in _SHARED_VERBS:
        verbs = {match[0] if (match := pattern.match(p)) else None for p in predicates}
        if len(verbs) == 1 and (verb := verbs.pop()):
            predicates[1:] = [predicate.removeprefix(verb) for predicate in predicates[1:]]
            # "was placed by Ann on Monday": each tail is about the one event.
            is_one_event = re.fullmatch(r"(was|were) (\w+ed|born|made|built|sold) ", verb)
            return " ".join(predicates) if is_one_event else join_list(predicates)
    return join_list(predicates)


def _predicate(clause: Clause, fact: Statement) -> str:
    return (clause.predicate or "").replace(VALUE, _slot(fact.index))


def _said(clause: Clause, fact: Statement, row: str) -> str:
    return clause.text.replace(VALUE, _slot(fact.index)).replace(IT, row)


def _slot(index: int) -> str:
    return f"\0{index}\0"


def _filled(text: str, content: Content) -> str:
    parts = _SLOT.split(capitalize(text if text.endswith(("!", "?")) else f"{text}."))
    frame = Frame(tuple(parts[::2]), tuple(map(int, parts[1::2])))
    return frame.fill(content.facts)
