"""Workbooks: formats, merged cells, formulas, sheets, and files that are small only when packed."""

import json
import subprocess
import sys
from datetime import date, datetime, time, timedelta
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import openpyxl
import pytest
from openpyxl.styles.numbers import BUILTIN_FORMATS

from nlg_plugin.kb.files.cell_formats import shown_text

ACCOUNTING = BUILTIN_FORMATS[44]


def ask(cli, question):
    return cli("ask", "--no-models", "--db", "sqlite:///nlg.db", question)


def shown(cli, table="t"):
    return json.loads(cli("kb", "show", table, "--json"))


def workbook(rows, merged=(), formats=(), **other_sheets):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    for cell, number_format in dict(formats).items():
        sheet[cell].number_format = number_format
    for name, other_rows in other_sheets.items():
        other = book.create_sheet(name)
        for row in other_rows:
            other.append(row)
    book.save("t.xlsx")
    return "t.xlsx"


@pytest.mark.parametrize(
    "value, number_format, text",
    [
        (80.5, '"£"#,##0.00', "£80.50"),
        (3495.83261, "[$£-809]#,##0.00", "£3,495.83"),
        (-1200, "#,##0.00\\ [$€-407]", "-1,200.00 €"),
        (1200, "[$Лв.-402] #,##0", "1,200"),
        (-1350.5, ACCOUNTING, "$(1,350.50)"),
        (0, ACCOUNTING, "$0.00"),
        (-75, "0;[Red]0", "-75"),
        (-75, "#,##0_);(#,##0)", "(75)"),
        (-0.001, "0.0", "0.0"),
        (1 / 3, "0.0%", "33.3%"),
        (2.5, "0", "3"),
        (0.5, "#.##", "0.5"),
        (14, '0.0 "kg"', "14.0 kg"),
        (14, 'General" kg"', "14 kg"),
        (2_500_000, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "2.5M"),
        (21341234, "00000-0000", "02134-1234"),
        (6175550100, "[<=9999999]###-####;(###) ###-####", "(617) 555-0100"),
        (7, '"SKU-"000', "SKU-007"),
        (0, '"Yes";;"No"', "No"),
        (1.5, "# ?/?", "1.5"),
        (12345, "0.00E+00", "12345"),
        (5, ";;;", "5"),
        (datetime(2019, 3, 1), "mmm-yy", "Mar-19"),
        (datetime(1931, 3, 1), "mmm-yy", "1931-03"),
        (datetime(2019, 3, 8), "d mmmm yyyy", "8 March 2019"),
        (datetime(2019, 3, 8, 10), "dd/mm/yy", "2019-03-08"),
        (datetime(2019, 3, 8, 10), "m/d/yy h:mm", "2019-03-08 10:00:00"),
        (datetime(2019, 3, 8), "yyyy", "2019"),
        (time(17, 30), "h:mm AM/PM", "5:30 PM"),
        (time(0, 3, 45, 200_000), "mm:ss.0", "03:45.2"),
        (timedelta(hours=26), "[h]:mm", "26:00"),
        (timedelta(minutes=90, seconds=5), "[mm]:ss", "90:05"),
    ],
)
def test_a_cell_is_written_as_its_format_shows_it(value, number_format, text):
    assert shown_text(value, number_format) == text


def test_formats_reach_the_table(cli):
    rows = [
        ["name", "fee", "month", "hours", "zip"],
        ["Flexi", 80.5, date(2019, 3, 1), timedelta(hours=26), 21341234],
    ]
    formats = {"B2": '"£"#,##0.00', "C2": "mmm-yy", "D2": "[h]:mm", "E2": "00000-0000"}
    cli("kb", "load", workbook(rows, formats=formats))
    assert [*shown(cli)[0].values()] == ["Flexi", "£80.50", "Mar-19", "26:00", "02134-1234"]
    assert ask(cli, "What is the fee of Flexi?") == "Flexi's fee is £80.50.\n"


def test_text_cells_with_decimal_commas_are_ranked_by_size(cli):
    rows = [
        ["shop", "sales"],
        ["Elm", "15.000"],
        ["Oak", "1.200,5"],
        ["Ash", "1.050"],
        ["Yew", "310"],
    ]
    cli("kb", "load", workbook(rows))
    assert ask(cli, "Which shop has the highest sales?").startswith("Elm has")


def test_a_merged_cell_fills_its_range_and_no_more(cli):
    rows = [
        ["Staff"],
        ["team", "name", "am", "pm"],
        ["Billing", "Ona", "off"],
        [None, "Rui", "desk", "desk"],
        [None, "Ivo", "desk"],
        [None, "Lea", "desk", "off"],
    ]
    cli("kb", "load", workbook(rows, merged=["A1:D1", "A3:A5", "C3:D3"]), "--table", "staff")
    assert [[*row.values()] for row in shown(cli, "staff")] == [
        ["Billing", "Ona", "off", "off"],
        ["Billing", "Rui", "desk", "desk"],
        ["Billing", "Ivo", "desk", None],
        [None, "Lea", "desk", "off"],
    ]
    assert "found 3 " in ask(cli, "How many staff are in Billing?")


def test_a_merged_header_of_two_rows(cli):
    rows = [
        ["shop", "Weekday", None, "Sunday"],
        [None, "opens", "closes", "opens", "closes"],
        ["Harbour", "08:00", "18:00", "10:00", "14:00"],
    ]
    cli("kb", "load", workbook(rows, merged=["A1:A2", "B1:C1", "D1:E1"]))
    columns = ["shop", "Weekday opens", "Weekday closes", "Sunday opens", "Sunday closes"]
    assert shown(cli) == [dict(zip(columns, rows[2], strict=True))]


def test_a_table_away_from_the_corner_with_a_merged_total(cli):
    rows = [[], [None, "a", "b", "n"], [None, "x", "y", 1], [None, "z", "y", 2]]
    cli("kb", "load", workbook([*rows, [None, "Total", None, 3]], merged=["B5:C5"]))
    assert shown(cli) == [{"a": "x", "b": "y", "n": "1"}, {"a": "z", "b": "y", "n": "2"}]


def test_errors_and_unsaved_formulas_are_unknown_with_a_notice(cli, caplog):
    cli("kb", "load", workbook([["name", "n"], ["a", "#N/A"], ["b", "=1+1"], ["c", "=2+2"]]))
    assert [row["n"] for row in shown(cli)] == [None] * 3
    assert "Sheet!B2 loaded as unknown, for an error" in caplog.text
    assert "Sheet!B3 and 1 more loaded as unknown, for a formula with no saved value" in caplog.text


def test_every_sheet_is_loaded_on_request(cli):
    book = workbook([["a"], [1]], broken=[["b"], [1], [2, 3]], empty=[], last=[["c", "d"], [4, 5]])
    assert "The sheet 'broken' was not" in cli("kb", "load", book, "--all-sheets", fails=True)
    tables = json.loads(cli("kb", "list", "--json"))
    assert {table["table"]: table["columns"] for table in tables} == {
        "Sheet": ["a"],
        "last": ["c", "d"],
    }
    assert "omit --table" in cli("kb", "load", book, "--all-sheets", "--table", "t", fails=True)


def test_a_sheet_of_notes_is_not_taken_for_the_table(cli):
    book = workbook([["Read me"], ["Exported in May"]], data=[["a", "b"], [1, 2]])
    assert "--sheet 'data'" in cli("kb", "load", book, fails=True)


def workbook_with(rows, after="", compression=ZIP_DEFLATED):
    """A workbook whose sheet has two headers, and then `rows` as its XML."""
    openpyxl.Workbook().save("empty.xlsx")
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = (
        f'<worksheet xmlns="{space}"><sheetData><row>{text_cell("a")}{text_cell("b")}</row>'
        f"{rows}</sheetData>{after}</worksheet>"
    )
    with ZipFile("empty.xlsx") as empty, ZipFile("t.xlsx", "w", compression) as book:
        for part in empty.namelist():
            book.writestr(part, sheet if part.endswith("sheet1.xml") else empty.read(part))
    return "t.xlsx"


def text_cell(text):
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'


def load_in_little_memory(path):
    resource = pytest.importorskip("resource")
    return subprocess.run(
        [sys.executable, "-m", "nlg_plugin", "kb", "load", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
        capture_output=True,
        text=True,
    )


def test_a_far_row_a_far_empty_cell_or_a_vast_merge_costs_nothing(cli):
    rows = "".join(
        f'<row r="{n}"><c><v>1</v></c><c r="XFD{n}" s="0"/></row>' for n in range(2, 3001)
    )
    rows += '<row r="2000000000"><c><v>2</v></c></row>'
    merge = '<mergeCells><mergeCell ref="C1:XFD1048576"/></mergeCells>'
    assert load_in_little_memory(workbook_with(rows, merge)).returncode == 0
    assert [row["a"] for row in shown(cli)] == ["1"] * 2999 + ["2"]


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: workbook_with(f"<row>{'<c/>' * 5_000_000}</row>"), "times its size"),
        (lambda: workbook_with(f"<row>{text_cell('x' * 30_000_000)}</row>"), "times its size"),
        (lambda: workbook_with("<row/>" * 2_000_000), "times its size"),
        (
            lambda: workbook_with(f"<row>{'<c/>' * 1_500_000}</row>", "", ZIP_STORED),
            "a row of over",
        ),
        (lambda: workbook_with('<row><c r="XFD2"><v>1</v></c></row>'), "keep at most 500"),
    ],
    ids=["wide row", "long cell", "empty rows", "unpacked wide row", "far column"],
)
def test_an_oversized_workbook_is_refused(make, message):
    [line] = load_in_little_memory(make()).stderr.splitlines()
    assert message in line


def test_a_long_text_that_many_cells_show_is_refused():
    rows = f"<row>{text_cell('x' * 100_000)}</row>"
    rows += "".join(f'<row><c r="B{n}"><v>1</v></c></row>' for n in range(3, 5000))
    book = workbook_with(rows, '<mergeCells><mergeCell ref="A2:A5000"/></mergeCells>')
    assert "times its size" in load_in_little_memory(book).stderr
