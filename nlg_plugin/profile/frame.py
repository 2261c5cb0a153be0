"""A wording with its values left out, and the one place where they are put in."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nlg_plugin.english.grammar import (
    AUXILIARIES,
    FUNCTION_WORDS,
    article,
    is_plural,
    singular,
    third_person,
    words_of,
)
from nlg_plugin.errors import NlgError, suggest
from nlg_plugin.profile.facts import Fact, Kind, Plan

_TOKEN = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_LAST_WORD = re.compile(r"\b([^\W\d_]+) $")
_SINGULAR_VERBS = {"are": "is", "were": "was", "have": "has"}


@dataclass(frozen=True)
class Frame:
    """`words[i]` stands before the value of fact `plan[i]`, and `words[-1]` after the last.

    The words themselves say the `silent` facts, each a yes or a no, so nothing is put in for those.
    """

    words: tuple[str, ...]
    plan: Plan
    silent: Plan = ()

    @classmethod
    def parse(cls, text: str, keys: Sequence[str]) -> "Frame":
        """Read "{title} came out in {year}.". `{{` and `}}` are literal braces."""
        words, plan, end = [""], [], 0
        for token in _TOKEN.finditer(text):
            words[-1] += text[end : token.start()]
            end = token.end()
            if token[0] in ("{{", "}}"):
                words[-1] += token[0][0]
            elif token[1] is None:
                raise NlgError(f"a lone {token[0]!r}; write {token[0] * 2!r} for a brace")
            elif token[1] not in keys:
                raise NlgError(f"unknown placeholder {token[0]!r}; {suggest(token[1], keys)}")
            else:
                plan.append(keys.index(token[1]))
                words.append("")
        words[-1] += text[end:]
        return cls(tuple(words), tuple(plan))

    def join(self, marker: Callable[[int], str]) -> str:
        """The words as they are, with `marker(fact index)` between them."""
        pairs = zip(self.plan, self.words[1:], strict=True)
        return self.words[0] + "".join(marker(index) + after for index, after in pairs)

    def show(self, facts: Sequence[Fact]) -> str:
        """The text that `parse` reads."""
        escaped = tuple(text.replace("{", "{{").replace("}", "}}") for text in self.words)
        return Frame(escaped, self.plan).join(lambda index: "{" + facts[index].key + "}")

    def spoken(self) -> "Frame":
        """Without a place for the silent facts."""
        words, plan = [self.words[0]], []
        for index, after in zip(self.plan, self.words[1:], strict=True):
            if index in self.silent:
                words[-1] += after
            else:
                plan.append(index)
                words.append(after)
        return Frame(tuple(words), tuple(plan))

    def fill(self, facts: Sequence[Fact]) -> str:
        """Put the values in. Only the frame's own words are mended, never a value."""
        words = list(self.words)
        values = []
        for at, index in enumerate(self.plan):
            fact = facts[index]
            if index in self.silent:
                values.append("")
                continue
            if fact.kind is Kind.YES_NO and follows_auxiliary(words[at]):
                words[at], words[at + 1] = _polarity(words[at], words[at + 1], fact.value == "yes")
                values.append("")
                continue
            values.append(fact.value)
            before, after = _drop_echo(words[at], words[at + 1], fact)
            if fact.kind is Kind.ONE:
                before, after = _singular_count(before, after)
            if fact.value.endswith((".", "!", "?")) and re.match(r"\.(?!\.)", after):
                after = after[1:]
            elif fact.value.endswith((".", "!", "?")) and re.match(r'"\.(?!\.)', after):
                after = '"' + after[2:]
            if fact.value.endswith(("'s", "’s", "s'", "s’")):
                after = re.sub(r"^['’]s\b", "", after)
            elif re.search(r" [A-Za-z]+[^\Wsui]s$", fact.value):
                after = re.sub(r"^(['’])s\b", r"\1", after)
            words[at], words[at + 1] = _mend_article(before, fact.value), after
        return words[0] + "".join(v + after for v, after in zip(values, words[1:], strict=True))


def follows_auxiliary(before: str) -> bool:
    last = _LAST_WORD.search(before)
    return last is not None and last[1] in AUXILIARIES


def _polarity(before: str, after: str, true: bool) -> tuple[str, str]:
    """The marker of a yes/no fact is the place of "not"."""
    if not true:
        return (before[:-1] if re.search(r"\bcan $", before) else before) + "not", after
    support = re.search(r"\b(does|do) $", before)
    verb = re.match(r" ([a-z]+)", after)
    if support and verb:
        finite = third_person(verb[1]) if support[1] == "does" else verb[1]
        return before[: support.start()], finite + after[verb.end() :]
    return before.rstrip(), after


def _mend_article(before: str, value: str) -> str:
    if not before.lower().endswith(("a ", "an ", "the ")):
        return before
    last = _LAST_WORD.search(before)
    # A capital A inside a sentence is a letter, as in "vitamin A".
    if not last or last[1].lower() not in ("a", "an", "the"):
        return before
    head = before[: last.start()]
    if last[1] == "A" and head and not head.endswith((". ", "! ", "? ")):
        return before
    if re.match(r"(the|an) ", value, re.IGNORECASE) or value.startswith("a "):
        return head
    if last[1].lower() == "the":
        return before
    return f"{head}{last[1][0]}{article(value)[1:]} "


def _drop_echo(before: str, after: str, fact: Fact) -> tuple[str, str]:
    """ "gate {gate}" with the value "Gate 7" says "gate" once."""
    value = fact.value.lower().split()
    if len(value) < 2:
        return before, after
    nouns = set(words_of(fact.label)) - FUNCTION_WORDS
    last, following = _LAST_WORD.search(before), re.match(r" ([a-z]+)\b", after)
    if last and last[1].lower() == value[0] and value[0] in nouns:
        before = before[: last.start()]
    if following and following[1] == value[-1] and value[-1] in nouns:
        after = after[following.end() :]
    return before, after


def _singular_count(before: str, after: str) -> tuple[str, str]:
    """ "There are {n} open seats" with the value 1."""
    for word in list(re.finditer(r" ([a-z]+)|.", after))[:3]:
        if not word[1] or word[1] in FUNCTION_WORDS:
            break
        if is_plural(word[1]):
            rest = after[word.end() :]
            if not before:
                rest = re.sub(r"^ (are|were|have)\b", lambda v: " " + _SINGULAR_VERBS[v[1]], rest)
            before = re.sub(
                r"(?<=[Tt]here )(are|were) $", lambda v: _SINGULAR_VERBS[v[1]] + " ", before
            )
            return before, f"{after[: word.start()]} {singular(word[1])}{rest}"
    return before, after
