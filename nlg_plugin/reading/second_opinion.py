"""Tempers the reader's choice of column with the focus model's, whose mistakes are other ones."""

from collections.abc import Sequence
from dataclasses import replace

from nlg_plugin.models.focus.encoding import Column, query_of
from nlg_plugin.models.focus.model import FocusModel
from nlg_plugin.models.reader.beliefs import Beliefs
from nlg_plugin.models.reader.marks import OF_COLUMNS, Mark
from nlg_plugin.profile.samples import Samples
from nlg_plugin.reading.linking import Piece

_FLOOR, _NEUTRAL = 0.03, 0.25  # of the focus model's belief


def seconded(
    beliefs: Beliefs, pieces: Sequence[Piece], samples: Samples, model: FocusModel
) -> Beliefs:
    names, hints = [name for name in beliefs.columns if name], samples.hints
    subject, parts, at = samples.profile.subject, list[str | int](), 0
    columns = [
        Column(
            name, hints.column_label(name), next(iter(samples.column(name)), None), name == subject
        )
        for name in names
    ]
    for piece in pieces:
        parts += [beliefs.text[at : piece.span[0]], names.index(piece.column)]
        at = piece.span[1]
    given = frozenset(names.index(piece.column) for piece in pieces)
    other = model.beliefs(query_of([*parts, beliefs.text[at:]], hints.shown_name, columns, given))
    judged, asked = beliefs.of_columns.copy(), OF_COLUMNS.index(Mark.ASKED)
    own = judged[1:, asked]
    odds = own * (other[:-1] + _FLOOR) / _NEUTRAL
    judged[1:, asked] = odds / (odds + 1 - own)
    return replace(beliefs, of_columns=judged)
