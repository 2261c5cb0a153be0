"""What the selector is told of a column, and of a text that is offered for it."""

import re
from collections.abc import Sequence

from nlg_plugin.english.grammar import FUNCTION_WORDS, content_stems, is_participle, is_plural, stem
from nlg_plugin.english.headers import header_words, label_of, split_unit
from nlg_plugin.english.shorthand import is_header_word
from nlg_plugin.models.phrases.selector import Attested, Counts
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.phrase import IT, VALUE
from nlg_plugin.profile.sheet import Sampled, Sheet
from nlg_plugin.wording.phrase_checks import accounts_for, own_words, said_words, telling

LABEL = "{label}"

# "Released in 2008" loses nothing of "release year".
_IMPLIED = frozenset("name number num no date year time id count code type flag".split())
_ALIKE = {"was": "is", "were": "are", "had": "has", "an": "a"}


def header_key(header: str) -> str:
    return " ".join(header_words(header))


def head_key(label: str, kind: str) -> str:
    return f"{label.lower().rpartition(' ')[2]} ({kind})"


def pattern_of(text: str, label: str) -> str | None:
    """ "{it} is in the {} {label}", if the phrase has the whole label in it."""
    pattern, count = re.subn(rf"\b{re.escape(label.lower())}\b(?!}})", LABEL, text.lower())
    return re.sub(r"\ban ", "a ", pattern) if count == 1 else None


def share(counts: Counts, key: str, text: str | None) -> float:
    some = counts.get(key, {})
    return some.get(text, 0) / (some.get("", 0) + 1) if text else 0.0


def added_roots(text: str, header: str) -> set[str]:
    """Of the content words that the header does not give."""
    own = own_words(header)
    return {stem(word) for word in _content(said_words(text)) if not accounts_for(own, [word])}


def dropped(text: str, header: str, sheet: Sheet) -> float:
    """The share of the header's words that matter and are not said."""
    words = _content(header_words(header)[: -1 if split_unit(header)[1] else None])
    table, said = content_stems(sheet.table), said_words(text)
    words = [w for w in words if w not in _IMPLIED and stem(w) not in table] or words
    unsaid = [word for word in words if not accounts_for([word, *own_words(word)], said)]
    return len(unsaid) / len(words) if words else 0.0


def column_features(column: Sampled, sheet: Sheet, attested: Attested) -> dict[str, float]:
    words, is_text = _content(header_words(column.header)), column.kind == Kind.TEXT
    headers = [other.header for other in sheet.columns.values()]
    return {
        f"kind {column.kind}": 1,
        "header words": min(len(words), 4) / 2,
        "cryptic": any(not is_header_word(word) or len(word) < 3 for word in words),
        "header is plural": bool(words) and is_plural(words[-1]),
        "header seen": header_key(column.header) in attested.phrases,
        "has sibling": bool(telling(column.header, headers)),
        "cell is code": is_text and len(column.cell) < 4,
        "cell is long": len(column.cell) > 30,
        "cell is a link": column.cell.startswith("http"),
        "cell is lower case": is_text and column.cell.islower(),
        "cell has digits": is_text and column.cell[:1].isdigit(),
    }


def text_features(text: str, column: Sampled, sheet: Sheet, attested: Attested) -> dict[str, float]:
    """`text` is a phrase or a label."""
    header, said = column.header, said_words(text)
    added, own = added_roots(text, header), own_words(header)
    roots, lost = content_stems(header_key(header)), dropped(text, header, sheet)
    shares = [
        max((share(attested.beside, root, new) for root in roots), default=0)
        for new in content_stems(text) - roots
    ]
    headers = [other.header for other in sheet.columns.values()]
    follows = re.search(r"\{\} ([a-z]+)", text)
    changed = [w for w in _content(said) if w not in own and stem(w) not in added]
    pattern = pattern_of(text, label_of(header))
    return {
        "attested": share(attested.phrases, header_key(header), text.lower()) ** 0.5,
        "pattern attested": share(
            attested.by_head, head_key(label_of(header), column.kind), pattern
        )
        ** 0.5,
        "least attested word": min(shares, default=1) ** 0.5,
        "adds": min(len(added), 3),
        "adds unattested": min(shares.count(0), 2),
        "adds from a sibling": bool(added & content_stems(" ".join(map(header_key, headers)))),
        "adds the row's noun": bool(added & content_stems(sheet.table)),
        "adds after value": bool(follows and stem(follows[1]) in added),
        "drops": lost,
        "drops some": 0 < lost < 1,
        "drops telling": any(not accounts_for([w], said) for w in telling(header, headers)),
        "has the whole label": pattern is not None,
        "faithful": not added and not lost and not changed,
        "inflects": any(stem(word) in roots for word in changed),
        "spells out": any(stem(word) not in roots for word in changed),
        "spells out beside a code": bool(changed)
        and len(column.cell) < 4
        and column.cell.isalpha(),
        "spells a letter out": bool(changed) and any(len(word) < 3 for word in _content(own)),
        "makes up a word": any(
            not is_header_word(w) and stem(w) not in attested.roots for w in changed
        ),
        "bare": not _content(said),
        "repeats": len({*map(stem, _content(said))}) < len(_content(said)),
        "verb in label": IT not in text and any(map(is_participle, said)),
        "ends oddly": bool(said) and IT not in text and said[-1] in FUNCTION_WORDS,
    }


def shape_of(text: str, header: str) -> str:
    """Its small words, with L for the header's words, M for forms of them and W for others."""
    own, marks = own_words(header), []
    for word in re.findall(r"\{it\}|\{\}|[^\W_]+", text.lower()):
        if word in FUNCTION_WORDS or word in (IT, VALUE):
            marks.append(_ALIKE.get(word, word))
        else:
            marks.append("L" if word in own else "M" if accounts_for(own, [word]) else "W")
    return re.sub(r"\b([LMW])( \1\b)+", r"\1", " ".join(marks))


def _content(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in FUNCTION_WORDS]
