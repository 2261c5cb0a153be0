"""Each column's type, inferred from its cells."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin.english.dates import read_duration, read_moment, read_time
from nlg_plugin.english.numbers import read_number
from nlg_plugin.profile.hints import TableHints
from nlg_plugin.profile.inference import infer_type
from nlg_plugin.profile.profile import Profile
from nlg_plugin.profile.samples import Samples
from nlg_plugin.profile.values import ColumnHint


@pytest.mark.parametrize(
    "header, family, cells",
    [
        ("x", "number", ["-3", "0.5", "9", "10", "1,200", "$5k", "$56.7M"]),
        ("x", "number", ["(1,200)", "-$5", "$-4", "1 000", "1'500", "1,00,000"]),
        ("x", "number", ["310", "1.050", "1.200,5", "15.000"]),
        ("x", "number", ["900 g", "2 lb", "1.2kg", "14 kg"]),
        ("weight_g", "number", ["900", "1 kg", "1100"]),
        ("x", "number", ["9007199254740992", "9007199254740993"]),
        ("x", "number", ["45 min", "1 hour", "2 days"]),
        (
            "x",
            "date",
            ["1999-12-31", "March 8, 2019", "2019-03-08 10:00", "3/4/2019", "25/12/2019"],
        ),
        ("x", "date", ["12/25/99", "3/4/19", "1st April 2019", "Fri, 5 Apr 2019", "May 2019"]),
        ("x", "date", ["2019-03-08T09:00+09:00", "2019-03-08T08:00+01:00", "2019-03-08T07:30Z"]),
        ("x", "time", ["12:10 am", "9:30", "10:00", "1 pm", "17:30:05"]),
        ("x", "time", ["09:00+09:00", "08:00+01:00"]),
        ("x", "duration", ["45 min", "1h 30m", "PT2H", "2:30:00", "1 day, 2:00:00"]),
        ("x", "duration", ["3:45", "59:59", "1:02:03"]),
        ("x", "number", ["$9/mo", "$120/mo"]),
        ("x", "number", ["4.25-", "₹500", "₹2 lakh", "₹1 crore"]),
        ("x", "number", ["1st", "#2", "１０"]),
        ("x", "yes/no", ["N", "Y"]),
    ],
)
def test_cells_sort_by_what_they_mean(header, family, cells):
    kind = infer_type(header, [*cells, "NA", None, "-"])
    assert (kind.family, kind.doubts) == (family, ())
    assert sorted(set(cells), key=kind.size) == cells


@pytest.mark.parametrize(
    "family, cells",
    [
        ("text", ["1917", "2012", "Heat", "Alien", "Apollo 13"]),
        ("text", ["555-0100", "555-0101"]),
        ("text", ["12A", "14C", "3B"]),
        ("text", ["Paris, France", "Lyon, France", "Rome, Italy"]),
        ("text", ["no", "en", "fr"]),
        ("list", ["red, blue", "blue", "green, red"]),
        ("list", ["wifi; pool", "spa"]),
    ],
)
def test_text_and_lists(family, cells):
    assert infer_type("x", cells).family == family


@pytest.mark.parametrize(
    "cells, named, hint, least",
    [
        (["3/4/2019", "4/3/2019"], "date_style", {"date_style": "day-first"}, "4/3/2019"),
        (["1.5", "2,5", "3"], "decimal", {"decimal": "comma", "format": "number"}, "2,5"),
        (["18-12-25", "19-01-03"], "date_style", {"date_style": "day-first"}, "19-01-03"),
        (["5", "7", "10-20"], "unknown", {"unknown": ("10-20",)}, "5"),
        (["5", "7", "about 2"], "format: number", {"format": "number"}, "5"),
        (["$5", "$7", "€2"], "format: number", {"format": "number"}, "$5"),
    ],
)
def test_what_the_cells_leave_open_is_settled_by_the_hint_that_is_named(cells, named, hint, least):
    kind = infer_type("x", cells)
    assert not kind.is_comparable
    assert f"`{named}`" in kind.remedy()
    settled = kind.hinted(ColumnHint(**hint))
    assert settled.is_comparable
    assert min((cell for cell in cells if settled.size(cell)), key=settled.size) == least


def test_one_late_cell_decides():
    days = [f"{n % 12 + 1}/{n // 12 % 12 + 1}/{1900 + n // 144}" for n in range(5000)]
    assert infer_type("x", [*days, "25/12/2019"]).day_first is True


@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_number_is_read_back_however_it_is_grouped(number, marks):
    text = f"{number:,}".translate(str.maketrans(",.", marks))
    assert read_number(text, decimal_comma=marks[1] == ",").size == Decimal(number)


@given(st.datetimes(datetime(1000, 1, 1)), st.integers(-720, 840))
def test_a_moment_is_read_back(local, minutes):
    offset = timedelta(minutes=minutes)
    moment = read_moment(local.replace(tzinfo=timezone(offset)).isoformat())
    assert (moment.local, moment.offset) == (local, offset)
    assert read_moment(local.strftime("%d %B %Y")).local.date() == local.date()


@given(st.text("0123456789:-/.,+ TZapmheE$()k", max_size=24))
def test_any_text_is_read_as_one_thing_or_not_at_all(text):
    kind = infer_type("x", [text])
    readers = {"number": read_number, "time": read_time}
    if kind.family == "duration":
        assert read_duration(text, short_clock=True) is not None
    elif kind.family in readers and not kind.decimal_comma:
        assert readers[kind.family](text)
    assert not kind.has_size or kind.size(text) is not None


def test_a_marker_among_numbers_is_no_sample():
    types = {
        "code": infer_type("code", ["NA", "NO"]),
        "price": infer_type("price", ["NA", "1", "2"]),
    }
    rows = [{"code": "NA", "price": "NA"}]
    samples = Samples(rows, Profile(TableHints("t"), types), are_private=False)
    assert samples.cells == [{"code": "NA", "price": None}]
