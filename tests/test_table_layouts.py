"""Tables as people lay them out: deep headers, units, totals, notes, and numbers in any style."""

import json

import pytest

REGIONS = "region,sales\nNorth,120\nSouth,340\nEast,90\n"
SHOPS = "Alder,Oslo,2,10\nBirch,Rome,14,7\n"
HEADER = "shop,city,sales,staff\n"
OSLO, ROME = "Alder,Oslo,120,3\nBirch,Oslo,340,5\n", "Cedar,Rome,90,2\nDamson,Rome,50,4\n"


def ask(cli, question):
    return cli("ask", "--no-models", "--db", "sqlite:///nlg.db", question)


@pytest.fixture
def load(cli, write):
    """Loads the text, and gives the table's header and rows as lines."""

    def load(text, *flags):
        cli("kb", "load", write("t.csv", text), *flags)
        return cli("kb", "show", "t")

    return load


@pytest.mark.parametrize(
    "header, columns",
    [
        ("shop,city,Weekday,\n,,opens,closes", "shop,city,Weekday opens,Weekday closes"),
        ("shop,city,Sales,Sales\nshop,city,2023,2024", "shop,city,Sales 2023,Sales 2024"),
        (",,Sales,\nshop,city,2023,2024", "shop,city,2023,2024"),
        (",Place,Sales,\nshop,city,2023,2024", "shop,Place city,Sales 2023,Sales 2024"),
        ("shop,city,weight,price\n,,g,$000", "shop,city,weight (g),price ($000)"),
        ("Where,,Sales,\nshop,city,net,gross", "shop,city,net,gross"),
        ("shop,city,weight,price\n,,kg,EUR", "shop,city,weight (kg),price (EUR)"),
        ("shop,city,weight,price\nUnits,-,[t],$", "shop,city,weight (t),price ($)"),
        ("shop,city,weight,price\n,,-,", "shop,city,weight,price"),
        ("shop,city,Weight,\n,,net,gross\n,,kg,g", "shop,city,Weight net (kg),Weight gross (g)"),
        ("Title\nshop,city,area,staff\n,,m²,people", "shop,city,area (m²),staff (people)"),
    ],
)
def test_a_header_of_several_rows_gives_one_name_a_column(load, header, columns):
    assert load(f"{header}\n{SHOPS}") == f"{columns}\n{SHOPS}"


@pytest.mark.parametrize(
    "text",
    [
        "shop,city,net,gross\nElm,Oslo,NA,NA\n" + SHOPS,
        "shop,city,net,gross\nElm,Oslo,closed,closed\n" + SHOPS,
        "id,shop,net\nS1,Elm,4\nS2,,\nS3,Oak,9\nS4,,\n",
        "item,price\nPen,3\nBlue ink,\nPad,9\nNib,\n",
        "shop,city,net,gross\n,Oslo,NA,3\n" + SHOPS,
        "unit,grams\nkg,1000\ng,1\noz,28\n",
        "item,unit,price\nRice,kg,NA\nOil,l,4\nSalt,g,2\n",
        "film,year\nAlien,1979\nJaws,1975\nTotal Recall,1990\n",
        "company,revenue\nShell,380\nTotal,200\nBP,240\n",
        "company,country,revenue\nEni,Italy,90\nBP,UK,140\nTotal,France,200\n",
        "day,eclipse,minutes\n2023-10-14,Annular,5\n2024-04-08,Total,4\n2026-08-12,Total,2\n",
        "hotel,rating,rooms\nAstor,Good,10\nBelle,Poor,30\nCrown,Average,20\n",
        "item,count\nPen,1\nInk,2\nPad,3\n",
        "word\nSum\nTotal\n",
        "item,count\nPen,3\nInk,1\nPad,2\nNib,9\nCap,4\nBox,1\n",
        "name,phone\nAnn,\nBo,\nCy,555\nDi,\nEd,556\n",
        "mon,tue,wed\n1,2,5\nNA,NA,NA\n4,4,4\n",
    ],
)
def test_a_real_row_is_kept(load, text):
    assert load(text) == text


@pytest.mark.parametrize(
    "above, flag",
    [
        ("Shop,Home,Unit,Sale\nname,city,price,count\n", "--header-rows 2"),
        ("Made on,1 May\nshop,city,net,gross\n", "--skip 1"),
        ("Exported,2024-01-01,,\nBy,Ann,,\nshop,city,net,gross\n", "--skip 2"),
    ],
)
def test_a_header_is_never_loaded_as_a_row(cli, write, above, flag):
    assert flag in cli("kb", "load", write("t.csv", above + SHOPS), fails=True)


def test_an_unclear_header_is_asked_about(cli, write, load):
    text = "Who,,Where,\nfirst,last,city,land\nAnn,Lee,Oslo,Norway\n"
    assert "--header-rows 2" in cli("kb", "load", write("t.csv", text), fails=True)
    assert load(text, "--header-rows", 2).splitlines() == [
        "Who first,Who last,Where city,Where land",
        "Ann,Lee,Oslo,Norway",
    ]
    assert len(load(text, "--header-rows", 1, "--replace").splitlines()) == 3


@pytest.mark.parametrize(
    "text",
    [
        REGIONS + "Total,550\n",
        REGIONS + "TOTAL:,$550.00\n",
        REGIONS + "Grand total,999\n",
        REGIONS + ",550\n",
        REGIONS + "Total,550\nAverage,183.3\n",
        REGIONS + "Total,550\nSource: the ledger\n",
        REGIONS.replace("East", "Subtotal,460\nEast") + "Subtotal,90\nTotal,550\n",
        REGIONS.replace("East", "Inland total,460\nEast"),
        REGIONS.replace("East", "region,sales\nEast"),
        f"```csv\n{REGIONS}```\n",
    ],
)
def test_what_is_no_row_is_left_out_with_a_notice(load, caplog, text):
    assert load(text) == REGIONS
    assert "left out" in caplog.text


@pytest.mark.parametrize(
    "rows, total",
    [
        ("weight,item\n850 g,Lamp\n14 kg,Desk\n", "14.85 kg,Total"),
        ('item,profit\nA,"$1,200"\nB,($75)\nC,NA\n', 'Total,"$1,125"'),
        ("team,name,hours\nOps,Ann,5\nOps,Bo,7\n", "Ops,Total,12"),
        ("name,hours\nAnn,1:30\nBo,2:15\n", "Total,3:45"),
        ("id,name,hours\n1,Ann,5\n2,Bo,7\n", ",Total hours,12"),
        ("n,size\n" + "".join(f"row {n},{n}\n" for n in range(2500)), "Total,3123750"),
    ],
    ids=["units", "accounts", "group", "durations", "gap", "long"],
)
def test_a_total_is_checked_against_its_column(load, rows, total):
    assert load(rows + total) == rows


@pytest.mark.parametrize(
    "text, line",
    [
        (REGIONS + "Total,600\n", 5),
        (REGIONS + "Total sales,600\n", 5),
        (REGIONS + "Total,\n", 5),
        (REGIONS + "West,50\nWorld,600\n", 6),
        (REGIONS.replace("North", "Total,550\nNorth"), 2),
        (REGIONS.replace("East", "Total,460\nEast"), 4),
        (REGIONS.replace("East", "Total,470\nEast") + "West,900\n", 4),
        (HEADER + OSLO + ROME + "Total,Europe,610,15\n", 6),
        (HEADER + OSLO + ROME + "TOTAL 2024,Europe,610,15\n", 6),
        (HEADER + OSLO + ROME + "Total sales,,1500,\n", 6),
        (HEADER + OSLO + ROME + ",,610,15\n", 6),
        (HEADER + OSLO + "Total Oslo,,470,9\n" + ROME, 4),
    ],
)
def test_a_row_that_may_be_a_total_is_asked_about(cli, write, load, text, line):
    message = cli("kb", "load", write("t.csv", text), fails=True)
    assert f"t.csv:{line}:" in message and "--totals keep" in message and "--totals drop" in message
    assert load(text, "--totals", "keep") == text
    lines = text.splitlines(keepends=True)
    assert load(text, "--totals", "drop", "--replace") == "".join(lines[: line - 1] + lines[line:])


@pytest.mark.parametrize("total", ["Total,Both,610,15", "All shops,,610,15"])
def test_an_inexact_total_above_its_rows_is_asked_about(cli, write, total):
    text = f"{HEADER}{total}\n{OSLO}{ROME}"
    assert "t.csv:2:" in cli("kb", "load", write("t.csv", text), fails=True)


@pytest.mark.parametrize(
    "first, second, line",
    [
        ("NORWAY,,,\n", "ITALY,,,\n", 2),
        ("Norway\n", "Italy\n", 2),
        (",,2023,\n", ",,2024,\n", 2),
        ("Norway,Norway,Norway,Norway\n", "Italy,Italy,Italy,Italy\n", 2),
        ("Norway,,460,8\n", "Italy,,140,6\n", 2),
        ("", "== Italy ==,,,\n", 4),
    ],
)
def test_a_sections_heading_is_asked_about(cli, write, load, first, second, line):
    text = HEADER + first + OSLO + second + ROME
    message = cli("kb", "load", write("t.csv", text), fails=True)
    assert f"t.csv:{line}:" in message and "--headings keep" in message
    assert load(text, "--headings", "drop") == HEADER + OSLO + ROME
    assert len(load(text, "--headings", "keep", "--replace").splitlines()) == text.count("\n")


def test_a_pivot_table(cli, write, load):
    text = "shop,sales\nOslo,460\nAlder,120\nBirch,340\nRome,140\nCedar,90\nElm,50\n"
    loaded = load(text + "Grand Total,600\n", "--headings", "drop")
    assert loaded == "shop,sales\nAlder,120\nBirch,340\nCedar,90\nElm,50\n"
    long = write("long.csv", text + text.partition("\n")[2] * 400)
    assert "delete the headings" in cli("kb", "load", long, "--headings", "drop", fails=True)


@pytest.mark.parametrize(
    "above, lone, below",
    [
        (HEADER + OSLO, "Italy,,,\n", ROME),
        (HEADER + OSLO, ",closed in May,,\n", ROME),
        (HEADER, "Norway\n", OSLO),
        (HEADER + OSLO, "Figures are before tax\n", ""),
        (REGIONS, "OVERSEAS,\n", "West,5\n"),
        (REGIONS, "The rest of these are estimates\n", "West,5\n"),
        (REGIONS, "Note: estimated\n", "West,5\n"),
        ("id,shop,net\n1,Elm,4\n", "2024,,\n", "2,Oak,9\n"),
        ("year,sales\n2019,4\n", "Forecast,\n", "2020,9\n"),
    ],
)
def test_one_lone_cell_is_asked_about(cli, write, load, above, lone, below):
    text, line = above + lone + below, above.count("\n") + 1
    message = cli("kb", "load", write("t.csv", text), fails=True)
    assert f"t.csv:{line}:" in message and "--headings drop" in message
    assert load(text, "--headings", "drop") == above + below
    assert lone.strip(",\n") in load(text, "--headings", "keep", "--replace")


@pytest.mark.parametrize(
    "column, cells, question, answer",
    [
        ("profit", ["$4,200.00", "($1,350.50)", "$310.00", "($75.00)"], "lowest profit", "Birch"),
        ("profit", ["$42", "$ (1,350)", "$(75)", "-"], "lowest profit", "Birch"),
        ("growth", ["4.2%", "(1.5)%", "(3.1%)", "0%"], "lowest growth", "Cedar"),
        ("weight", ["850 g", "14 kg", "5 kg", "300 g"], "highest weight", "Birch"),
        ("expiry_date", ["17/04/2025", "02/11/2025", "09/01/2025"], "latest expiry date", "Birch"),
        ("start_date", ["Mar-19", "Dec-18", "Jan-20"], "latest start date", "Cedar"),
        ("population", ["12 400", "980", "250 000", "7 100"], "highest population", "Cedar"),
        ("population", ["12'400", "980", "250'000"], "highest population", "Cedar"),
        ("price", ["kr 90", "kr 1 200", "kr 310"], "highest price", "Birch"),
        ("price", ["NA", "90", "1200", "#DIV/0!"], "highest price", "Cedar"),
        ("price", ["n/a", "90", "1200", "-"], "lowest price", "Birch"),
    ],
)
def test_cells_are_ranked_by_their_size(cli, load, column, cells, question, answer):
    names = ["Alder", "Birch", "Cedar", "Damson"]
    rows = "".join(f'{name},"{cell}"\n' for name, cell in zip(names, cells, strict=False))
    load(f"branch,{column}\n{rows}")
    reply = ask(cli, f"Which branch has the {question}?")
    assert [name for name in names if name in reply] == [answer]


def test_an_item_that_also_stands_alone_shows_a_list(cli, load):
    load('cafe,cuisine\nLotus,"Thai, Lao"\nSiam,Thai\nRoma,Italian\n')
    reply = ask(cli, "Which cafes serve Thai?")
    assert "Lotus" in reply and "Siam" in reply and "Roma" not in reply


def test_a_total_is_never_the_highest(cli, load):
    load(REGIONS + "Total,550\n")
    reply = ask(cli, "Which region has the highest sales?")
    assert reply == "South has the highest sales, at 340.\n"


def test_serial_dates_are_not_compared_as_numbers(cli, load):
    load("shop,opened\nAlder,43532\nBirch,44502\n")
    reply = ask(cli, "Which shops opened after 2020?")
    assert "Alder" not in reply and "Sorry" in reply


@pytest.mark.parametrize("siam", [["Thai"], ["Thai", "Malay"]])
def test_a_value_finds_each_list_that_holds_it(cli, write, siam):
    cuisines = {"Lotus": ["Thai", "Vietnamese"], "Siam": siam, "Roma": ["Italian", "Greek"]}
    rows = [{"name": name, "cuisine": served} for name, served in cuisines.items()]
    cli("kb", "load", write("cafes.json", json.dumps(rows)))
    reply = ask(cli, "Which cafes serve Thai?")
    assert [name for name in cuisines if name in reply] == ["Lotus", "Siam"]


def test_a_stray_full_stop_is_named(load, caplog):
    load("shop,city\nAlder,Oslo.\nBirch,Oslo\n")
    assert "'city' has 'Oslo' and 'Oslo.'" in caplog.text
