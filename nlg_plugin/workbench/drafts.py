"""A table's drafted wording, and how far each phrase is trusted. Models run in the background."""

import logging
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from nlg_plugin.assembly import load_phrase_drafter, writer_for
from nlg_plugin.english.grammar import capitalize
from nlg_plugin.errors import NlgError, first_line
from nlg_plugin.models.phrases.model import Drawn
from nlg_plugin.profile.facts import Kind
from nlg_plugin.profile.sheet import Sheet
from nlg_plugin.rules.yaml_file import parse_yaml
from nlg_plugin.server.threads import Threads
from nlg_plugin.wording import signoff
from nlg_plugin.wording.phrase_offers import Offers
from nlg_plugin.wording.specs import WordingFile
from nlg_plugin.wording.writer import Writer
from nlg_plugin.workbench.survey import Survey

logger = logging.getLogger(__name__)


class Rated(NamedTuple):
    """A phrase with the selector's odds. It `is_plain` if it only says the header's own label."""

    says: str
    natural: float
    is_doubtful: bool
    is_plain: bool


@dataclass(frozen=True)
class Drafted:
    """`offers` go by whether the phrase is of whole rows, and by column. The best is first."""

    survey: Survey
    file: WordingFile
    offers: Mapping[tuple[bool, str], list[Rated]]
    failure: str | None = None


class Drafts:
    def __init__(self, *, use_models: bool) -> None:
        self._threads = Threads("drafts", 1, sys.maxsize) if use_models else None
        self._done: dict[str, Drafted] = {}
        self._wanted: dict[str, Survey] = {}

    def of(self, survey: Survey) -> Drafted | None:
        """While the models work, their last drafts for this table, if any."""
        done = self._done.get(survey.table)
        if not self._threads and not (done and done.survey is survey):
            done = self._done[survey.table] = _drafted(survey, use_models=False)
        if self._threads and self._wanted.get(survey.table) is not survey:
            self._wanted[survey.table] = survey
            self._threads.offer(lambda: self._draft(survey))
        return done

    def _draft(self, survey: Survey) -> None:
        if self._wanted[survey.table] is not survey:
            return
        try:
            self._done[survey.table] = _drafted(survey, use_models=True)
        except Exception as error:  # the labels can still be approved
            logger.error("Could not draft: %s", error, exc_info=not isinstance(error, NlgError))
            plain = _drafted(survey, use_models=False)
            self._done[survey.table] = Drafted(survey, plain.file, plain.offers, first_line(error))


def _drafted(survey: Survey, *, use_models: bool) -> Drafted:
    offers = {
        (is_whole, column): rated
        for is_whole, sheet in survey.sheets.items()
        for column, rated in _rated(sheet, use_models).items()
    }
    file = parse_yaml(signoff.NEW_FILE.encode(), Path())
    if use_models and survey.needs:
        signoff.add_drafts(file, survey.requests, writer_for(survey.rules, None), by_phrase=True)
    else:  # `Lines` adds the whole sentences that need no model
        signoff.add_phrases(file, survey.requests, Writer())
    return Drafted(survey, file.read(WordingFile), offers)


@lru_cache(maxsize=256)
def _rated(sheet: Sheet, use_models: bool) -> dict[str, list[Rated]]:
    """Without the drafter, the offers are the phrasebook's and the corpus's."""
    drafter = load_phrase_drafter(None)
    selector, is_drawn = drafter.selector, use_models and len(sheet.columns) > 1
    drawn = drafter.model.drawn(sheet) if is_drawn else Drawn([], {c: [] for c in sheet.columns})

    def of(column: str) -> list[Rated]:
        is_yes_no, rated = sheet.columns[column].kind == Kind.YES_NO, []
        for offer in Offers(column, sheet, drawn, selector.attested):
            natural, false = selector.odds(offer.features)
            is_doubtful = is_drawn and not offer.is_own and false > selector.threshold
            # A yes/no column's plain form is no phrase to pick, but its odds are the draft's.
            says = offer.phrase.sentences[0] if offer.phrase.is_yes_no == is_yes_no else ""
            says = capitalize(says)
            rated.append(Rated(says, natural, is_doubtful, offer.is_own))
        return sorted(rated, key=lambda one: (one.is_doubtful, -one.natural))

    return {column: of(column) for column in sheet.columns}
