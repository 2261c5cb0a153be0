"""Rules on the Chinook music shop, against SQL that is written for each of them."""

import gzip
import re
import sqlite3
from contextlib import closing
from typing import NamedTuple

import pytest
import sqlalchemy as sa
from bots import bot_with

OWNERS = "tables: {Invoice: {owner: {CustomerId: me}}, Customer: {owner: {CustomerId: me}}}\n"
OPENING_WORDS = {"I", "The", "By", "Next", "Its", "Their", "Your", "Invoice", "Others", "That"}

ALBUMS = "Album al JOIN Artist ar USING (ArtistId)"
TRACKS = f"{ALBUMS} JOIN Track t USING (AlbumId) JOIN Genre g USING (GenreId)"
LISTED = f"{TRACKS} JOIN PlaylistTrack USING (TrackId) JOIN Playlist p USING (PlaylistId)"
SOLD = f"{TRACKS} JOIN InvoiceLine l USING (TrackId) JOIN Invoice i USING (InvoiceId)"
BOUGHT = f"{SOLD} JOIN Customer c USING (CustomerId)"
BILLS = "Invoice i JOIN Customer c USING (CustomerId)"
STAFF = "Employee e JOIN Employee m ON m.EmployeeId = e.ReportsTo"


class Case(NamedTuple):
    """The reply must say the cells of `sql`, in order. Besides, it may say `x` and `also`."""

    rule: str
    x: str | None
    sql: str
    also: str = ""
    in_order: bool = True


UP = [
    Case(
        "Album, where: {Title: x}, focus: Artist.Name",
        "Big Ones",
        f"SELECT ar.Name FROM {ALBUMS} WHERE Title = :x",
    ),
    Case(
        "Track, where: {Name: x}, focus: Artist.Name",
        "Bohemian Rhapsody",
        f"SELECT ar.Name FROM {TRACKS} WHERE t.Name = :x",
    ),
    Case(
        "Track, where: {Name: x}, focus: AlbumId, say: Genre.Name",
        "Fast As a Shark",
        f"SELECT Title, g.Name FROM {TRACKS} WHERE t.Name = :x",
        in_order=False,
    ),
    Case(
        "Track, where: {Name: x}, plan: [Name, MediaType.Name, Artist.Name, Album.Title]",
        "Fast As a Shark",
        f"SELECT m.Name, ar.Name, Title FROM {TRACKS} JOIN MediaType m USING (MediaTypeId)"
        " WHERE t.Name = :x",
    ),
    Case(
        "InvoiceLine, where: {InvoiceLineId: x}, focus: Artist.Name",
        "700",
        f"SELECT ar.Name FROM {SOLD} WHERE InvoiceLineId = :x",
    ),
    Case(
        "InvoiceLine, where: {InvoiceLineId: x}, focus: Employee.ReportsTo",
        "700",
        f"SELECT m.FirstName, m.LastName FROM {BOUGHT}, {STAFF}"
        " WHERE e.EmployeeId = SupportRepId AND InvoiceLineId = :x",
    ),
    Case(
        "Track, where: {Name: x}, focus: Artist.Name, prefer_text: true,"
        " text: '{Artist.Name}: {Album.Title}, {AlbumId}'",
        "Bohemian Rhapsody",
        f"SELECT ar.Name, Title, AlbumId FROM {TRACKS} WHERE t.Name = :x",
    ),
    Case(
        "Track, where: {Artist.Name: x}, focus: Name, sort: -Milliseconds, limit: 3",
        "Queen",
        f"SELECT t.Name, Milliseconds FROM {TRACKS} WHERE ar.Name = :x ORDER BY 2 DESC LIMIT 3",
    ),
    Case(
        "Album, focus: Title, sort: -Artist.Name, limit: 2",
        None,
        f"SELECT Title, ar.Name FROM {ALBUMS} ORDER BY lower(ar.Name) DESC, AlbumId LIMIT 2",
    ),
    Case(
        "Album, where: {ArtistId: x}, focus: Title",
        "Queen",
        f"SELECT Title FROM {ALBUMS} WHERE ar.Name = :x ORDER BY AlbumId",
    ),
    Case(
        "Track, where: {Name: x}, describe: true",
        "Bohemian Rhapsody",
        f"SELECT Title, m.Name, g.Name, Composer FROM {TRACKS} JOIN MediaType m USING (MediaTypeId)"
        " WHERE t.Name = :x",
        in_order=False,
    ),
]
DOWN = [
    Case(
        "Artist, where: {Name: x}, focus: Album.Title",
        "Metallica",
        f"SELECT count(*) FROM {ALBUMS} WHERE ar.Name = :x;"
        f"SELECT Title FROM {ALBUMS} WHERE ar.Name = :x ORDER BY AlbumId LIMIT 5;"
        f"SELECT count(*) - 5 FROM {ALBUMS} WHERE ar.Name = :x",
    ),
    Case(
        "Artist, where: {Name: x}, focus: Genre.Name",
        "Iron Maiden",
        f"SELECT DISTINCT g.Name FROM {TRACKS} WHERE ar.Name = :x",
        in_order=False,
    ),
    Case(
        "Playlist, where: {Name: x}, focus: Artist.Name, limit: 10",
        "Grunge",
        f"SELECT ar.Name FROM {LISTED} WHERE p.Name = :x GROUP BY 1 ORDER BY min(TrackId)",
    ),
    Case(
        "Playlist, where: {Genre.Name: x}, focus: Name",
        "Jazz",
        f"SELECT p.Name FROM {LISTED} WHERE g.Name = :x GROUP BY 1 ORDER BY min(PlaylistId)",
    ),
    Case(
        "Album, where: {Track.Milliseconds: {above: x}}, focus: Title",
        "2950000",
        "SELECT count(DISTINCT AlbumId) FROM Track WHERE Milliseconds > 2950000;"
        f"SELECT Title FROM {TRACKS} WHERE Milliseconds > 2950000 GROUP BY AlbumId",
    ),
    Case(
        "Playlist, where: {Genre.Name: {not: x}}, focus: Name, limit: 20",
        "Classical",
        f"SELECT 18 - count(DISTINCT PlaylistId) FROM {LISTED} WHERE g.Name = :x;"
        "SELECT Name FROM Playlist"
        f" WHERE PlaylistId NOT IN (SELECT PlaylistId FROM {LISTED} WHERE g.Name = :x)",
    ),
    Case(
        "InvoiceLine, where: {InvoiceId: x}, focus: [Quantity, TrackId, UnitPrice]",
        "100",
        f"SELECT Quantity, t.Name, l.UnitPrice FROM {SOLD} WHERE InvoiceId = :x"
        " ORDER BY InvoiceLineId",
    ),
    Case(
        "Invoice, where: {InvoiceId: x}, focus: [InvoiceLine.Quantity, Track.Name, Artist.Name]",
        "100",
        f"SELECT Quantity, t.Name, ar.Name FROM {SOLD} WHERE InvoiceId = :x ORDER BY InvoiceLineId",
    ),
]
SAME_TABLE = [
    Case(
        "Employee, where: {LastName: x}, focus: ReportsTo",
        "Peacock",
        f"SELECT e.FirstName, m.FirstName, m.LastName FROM {STAFF} WHERE e.LastName = :x",
    ),
    Case(
        "Employee, where: {LastName: x}, focus: Employee.ReportsTo",
        "King",
        f"SELECT e.FirstName, top.FirstName, top.LastName FROM {STAFF}"
        " JOIN Employee top ON top.EmployeeId = m.ReportsTo WHERE e.LastName = :x",
    ),
    Case(
        "Employee, where: {LastName: x}, focus: Employee(ReportsTo).LastName",
        "Edwards",
        "SELECT FirstName FROM Employee WHERE LastName = :x;"
        f"SELECT e.LastName FROM {STAFF} WHERE m.LastName = :x ORDER BY e.EmployeeId",
    ),
    Case(
        "Employee, where: {ReportsTo: x}, focus: LastName",
        "Michael Mitchell",
        f"SELECT count(*) FROM {STAFF} WHERE m.LastName = 'Mitchell';"
        f"SELECT e.FirstName, e.LastName FROM {STAFF} WHERE m.LastName = 'Mitchell'",
    ),
]
NUMBERS = [
    Case(
        "Artist, where: {Name: x}, focus: Track.Name, count: true",
        "Iron Maiden",
        f"SELECT count(*) FROM {TRACKS} WHERE ar.Name = :x",
    ),
    Case(
        "Artist, where: {Name: x}, focus: Playlist.Name, count: true",
        "U2",
        f"SELECT count(DISTINCT PlaylistId) FROM {LISTED} WHERE ar.Name = :x",
    ),
    Case(
        "Artist, where: {Name: x}, focus: Invoice.BillingCountry, count: true",
        "Iron Maiden",
        f"SELECT count(DISTINCT BillingCountry) FROM {SOLD} WHERE ar.Name = :x",
    ),
    Case(
        "Customer, where: {Artist.Name: x}, count: true",
        "Metallica",
        f"SELECT count(DISTINCT CustomerId) FROM {SOLD} WHERE ar.Name = :x",
    ),
    Case(
        "Customer, where: {Genre.Name: {not: x}}, count: true",
        "Jazz",
        "SELECT count(*) FROM Customer"
        f" WHERE CustomerId NOT IN (SELECT CustomerId FROM {SOLD} WHERE g.Name = :x)",
    ),
    Case(
        "Track, where: {Genre.Name: {not: x}}, count: true",
        "Rock",
        f"SELECT count(*) FROM {TRACKS} WHERE g.Name <> :x",
    ),
    Case(
        "Track, where: {GenreId: {not: {value: Rock}}}, count: true",
        None,
        f"SELECT count(*) FROM {TRACKS} WHERE g.Name <> 'Rock'",
        also="Rock",
    ),
    Case(
        "Artist, where: {Name: x}, focus: Invoice.Total, aggregate: sum",
        "Iron Maiden",
        "SELECT count(*), sum(Total) FROM Invoice"
        f" WHERE InvoiceId IN (SELECT InvoiceId FROM {SOLD} WHERE ar.Name = :x)",
    ),
    Case(
        "Track, where: {Playlist.Name: x}, focus: Milliseconds, aggregate: average",
        "Music",  # two playlists have this name, and the same tracks
        "SELECT count(*), avg(Milliseconds) FROM Track"
        f" WHERE TrackId IN (SELECT TrackId FROM {LISTED} WHERE p.Name = :x);"
        f"SELECT avg(Milliseconds) FROM {LISTED} WHERE p.Name = :x GROUP BY PlaylistId",
    ),
    Case(
        "Playlist, where: {Name: x}, focus: Track.UnitPrice, aggregate: sum",
        "TV Shows",
        "SELECT count(*), sum(UnitPrice) FROM Track"
        f" WHERE TrackId IN (SELECT TrackId FROM {LISTED} WHERE p.Name = :x);"
        f"SELECT sum(UnitPrice) FROM {LISTED} WHERE p.Name = :x GROUP BY PlaylistId",
    ),
    Case(
        "Artist, where: {Name: x}, focus: Track.Milliseconds, aggregate: max",
        "Queen",
        f"SELECT count(*), max(Milliseconds) FROM {TRACKS} WHERE ar.Name = :x",
    ),
    Case(
        "Invoice, where: {Genre.Name: x}, focus: Total, aggregate: min",
        "TV Shows",
        "SELECT count(*), min(Total) FROM Invoice"
        f" WHERE InvoiceId IN (SELECT InvoiceId FROM {SOLD} WHERE g.Name = :x)",
    ),
    Case(
        "Employee, where: {LastName: x}, focus: Invoice.Total, aggregate: sum",
        "Peacock",
        f"SELECT count(*), e.FirstName, sum(Total) FROM {BILLS}"
        " JOIN Employee e ON EmployeeId = SupportRepId WHERE e.LastName = :x",
    ),
]
GROUPS = [
    Case(
        "Track, count: true, group: Genre.Name, limit: 3",
        None,
        f"SELECT g.Name, count(*) FROM {TRACKS} GROUP BY GenreId ORDER BY 2 DESC LIMIT 3",
    ),
    Case(
        "Album, count: true, group: Genre.Name, limit: 3",
        None,
        f"SELECT g.Name, count(DISTINCT AlbumId) FROM {TRACKS} GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
    ),
    Case(
        "Track, count: true, group: MediaTypeId, sort: MediaTypeId",
        None,
        "SELECT m.Name, count(*) FROM Track JOIN MediaType m USING (MediaTypeId) GROUP BY 1",
    ),
    Case(
        "Customer, count: true, group: SupportRepId",
        None,
        "SELECT e.FirstName, e.LastName, count(*) FROM Customer"
        " JOIN Employee e ON EmployeeId = SupportRepId GROUP BY EmployeeId ORDER BY 3 DESC",
    ),
    Case(
        "Invoice, focus: Total, aggregate: sum, group: Customer.Country, limit: 4",
        None,
        f"SELECT Country, sum(Total) FROM {BILLS} GROUP BY 1 ORDER BY 2 DESC LIMIT 4",
    ),
    Case(
        "Invoice, focus: Total, aggregate: sum, group: Artist.Name, limit: 3",
        None,
        f"SELECT Name, sum(Total) FROM (SELECT DISTINCT ar.Name, InvoiceId, Total FROM {SOLD})"
        " GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
    ),
    Case(
        "Genre, focus: Track.Milliseconds, aggregate: average, group: Name, limit: 2",
        None,
        f"SELECT g.Name, avg(Milliseconds) FROM {TRACKS} GROUP BY 1 ORDER BY 2 DESC LIMIT 2",
    ),
    Case(
        "Track, focus: Milliseconds, aggregate: min, group: Artist.Name, sort: total, limit: 2",
        None,
        f"SELECT ar.Name, min(Milliseconds) FROM {TRACKS} GROUP BY 1 ORDER BY 2 LIMIT 2",
    ),
    Case(
        "Track, where: {Playlist.Name: x}, focus: Bytes, aggregate: max, group: GenreId, limit: 2",
        "Music",
        f"SELECT g.Name, max(Bytes) FROM {LISTED} WHERE p.Name = :x"
        " GROUP BY 1 ORDER BY 2 DESC LIMIT 2",
    ),
]
TIES = [
    Case(
        "Track, count: true, group: Playlist.Name, limit: 1",
        None,
        f"SELECT p.Name, 'tied', count(*) FROM {LISTED} GROUP BY PlaylistId"
        " ORDER BY 3 DESC LIMIT 1",
    ),
    Case(
        "Artist, count: true, focus: Album.Title, group: Name, sort: total, limit: 1",
        None,
        "SELECT min(Name), 'tied', 0 FROM Artist"
        " WHERE ArtistId NOT IN (SELECT ArtistId FROM Album)",
    ),
    Case(
        "Invoice, focus: Total, aggregate: sum, group: CustomerId, limit: 4",
        None,
        f"SELECT FirstName, LastName, round(sum(Total), 2) FROM {BILLS} GROUP BY CustomerId"
        " ORDER BY 3 DESC, 1 LIMIT 4; SELECT 'Others tie'",
    ),
]
DATES = [
    Case(
        "Invoice, where: {InvoiceDate: x}, focus: CustomerId",
        "February 1, 2021",
        f"SELECT FirstName, LastName FROM {BILLS} WHERE date(InvoiceDate) = '2021-02-01'"
        " ORDER BY InvoiceId",
    ),
    Case(
        "Track, where: {Invoice.InvoiceDate: x}, count: true",
        "March 2022",
        f"SELECT count(DISTINCT TrackId) FROM {SOLD} WHERE InvoiceDate LIKE '2022-03%'",
    ),
    Case(
        "InvoiceLine, where: {Invoice.InvoiceDate: x}, focus: UnitPrice, aggregate: sum,"
        " group: Genre.Name, limit: 2",
        "2023",
        f"SELECT g.Name, sum(l.UnitPrice) FROM {SOLD} WHERE InvoiceDate LIKE '2023%'"
        " GROUP BY 1 ORDER BY 2 DESC LIMIT 2",
    ),
    Case(
        "Invoice, where: {InvoiceDate: x}, focus: Total, aggregate: average",
        "2022 to 2024",
        "SELECT count(*), avg(Total) FROM Invoice"
        " WHERE date(InvoiceDate) BETWEEN '2022-01-01' AND '2024-12-31'",
        also="January 1, 2022 to December 31, 2024",
    ),
    Case(
        "Artist, where: {Invoice.InvoiceDate: {above: x}}, count: true",
        "June 2025",
        f"SELECT count(DISTINCT ArtistId) FROM {SOLD} WHERE InvoiceDate >= '2025-07'",
    ),
]
OWNED = [
    Case(
        "Invoice, focus: Total, aggregate: sum",
        None,
        "SELECT sum(Total) FROM Invoice WHERE CustomerId = :me",
    ),
    Case(
        "InvoiceLine, where: {Genre.Name: x}, count: true",
        "Rock",
        f"SELECT count(*) FROM {SOLD} WHERE g.Name = :x AND CustomerId = :me",
    ),
    Case(
        "Customer, focus: SupportRepId",
        None,
        "SELECT c.FirstName, c.LastName, e.FirstName, e.LastName FROM Customer c"
        " JOIN Employee e ON EmployeeId = SupportRepId WHERE CustomerId = :me",
    ),
    Case(
        "Genre, where: {Name: x}, focus: InvoiceLine.UnitPrice, aggregate: sum",
        "Rock",
        f"SELECT count(*), sum(l.UnitPrice) FROM {SOLD} WHERE g.Name = :x AND CustomerId = :me",
    ),
    Case(
        "Genre, where: {Name: x}, focus: Customer.LastName",
        "Rock",
        "SELECT LastName FROM Customer WHERE CustomerId = :me",
    ),
    Case(
        "InvoiceLine, count: true, group: Genre.Name, limit: 1",
        None,
        f"SELECT g.Name, count(*) FROM {SOLD} WHERE CustomerId = :me"
        " GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
    ),
    Case(
        "Artist, where: {Invoice.Total: {above: x}}, count: true",
        "5",
        f"SELECT count(DISTINCT ArtistId) FROM {SOLD} WHERE Total > 5 AND CustomerId = :me",
    ),
    Case(
        "Employee, focus: Invoice.Total, aggregate: sum, group: LastName",
        None,
        f"SELECT e.FirstName, e.LastName, sum(Total) FROM {BILLS}"
        " JOIN Employee e ON EmployeeId = SupportRepId WHERE CustomerId = :me",
    ),
]
PAGED = [
    Case(
        "Artist, where: {Name: x}, focus: Album.Title, limit: 4",
        "Led Zeppelin",
        f"SELECT Title FROM {ALBUMS} WHERE ar.Name = :x ORDER BY AlbumId LIMIT 4 OFFSET :seen",
    ),
    Case(
        "Album, count: true, group: ArtistId, limit: 4",
        None,
        f"SELECT ar.Name, count(*) FROM {ALBUMS} GROUP BY ArtistId"
        " ORDER BY 2 DESC, lower(ar.Name) LIMIT 4 OFFSET :seen",
    ),
    Case(
        "InvoiceLine, where: {InvoiceId: x}, focus: [Quantity, Track.Name], limit: 4",
        "5",
        f"SELECT Quantity, t.Name FROM {SOLD} WHERE InvoiceId = :x"
        " ORDER BY InvoiceLineId LIMIT 4 OFFSET :seen;"
        "SELECT count(*) - :seen - 4 FROM InvoiceLine WHERE InvoiceId = :x",
    ),
]


@pytest.fixture(scope="module")
def original(public_data, tmp_path_factory):
    if not (packed := public_data / "chinook/chinook.sqlite.gz").exists():
        pytest.skip(f"needs {packed}")
    path = tmp_path_factory.mktemp("chinook") / "chinook.db"
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def chinook(request, original):
    """The URL of the file, or of a copy with the same keys."""
    if request.param == "sqlite":
        return f"sqlite:///{original}"
    url, schema = request.getfixturevalue("postgres").new_database(), sa.MetaData()

    @sa.event.listens_for(schema, "column_reflect")
    def portable(inspector, table, column):
        kind = column["type"].as_generic()
        column["type"] = sa.String(kind.length) if isinstance(kind, sa.String) else kind

    engines = (sa.create_engine(u, poolclass=sa.NullPool) for u in (f"sqlite:///{original}", url))
    with next(engines).connect() as source, next(engines).begin() as copy:
        schema.reflect(source)
        schema.create_all(copy)
        for table in schema.sorted_tables:
            copy.execute(table.insert(), source.execute(table.select()).mappings().all())
        copy.exec_driver_sql("ANALYZE")
    return url


@pytest.fixture
def assert_says(original):
    def assert_says(text, case, **values):
        with closing(sqlite3.connect(original)) as db:
            results = (db.execute(sql, {"x": case.x, **values}) for sql in case.sql.split(";"))
            cells = [cell for rows in results for row in rows for cell in row]
        assert cells
        rest, at = re.sub(r"(?<=\d),(?=\d{3})", "", text), 0
        for cell in cells:
            said = f"{cell:.2f}".rstrip("0").rstrip(".") if isinstance(cell, float) else str(cell)
            found = re.compile(rf"(?<![\w.]){re.escape(said)}(?!\w|\.\d)").search(rest, at)
            assert found, f"{said!r} is missing or out of order in {text!r}"
            rest = rest[: found.start()] + rest[found.end() :]
            at = found.start() if case.in_order else 0
        # Whatever else has a capital or a digit is a row too many, or an id.
        allowed = {*OPENING_WORDS, *re.findall(r"\w+", f"{case.x or ''} {case.also}")}
        assert {*re.findall(r"\b[A-Z\d]\w*", rest)} <= allowed, text

    return assert_says


def bot_for(case, url, hints=""):
    rules = f"rules: [{{response: a, table: {case.rule}}}, {{response: more, more: true}}]"
    return bot_with(hints + rules, db=url)


def rule_of(case):
    return case.rule


@pytest.mark.parametrize(
    "case", [*UP, *DOWN, *SAME_TABLE, *NUMBERS, *GROUPS, *TIES, *DATES], ids=rule_of
)
def test_a_rule_gives_the_answer_of_sql(chinook, assert_says, case):
    assert_says(bot_for(case, chinook).text("/ask", "a", x=case.x), case)


@pytest.mark.parametrize("case", OWNED, ids=rule_of)
def test_each_customer_gets_their_own_answer(chinook, assert_says, case):
    bot = bot_for(case, chinook, OWNERS)
    assert "sign in" in bot.text("/ask", "a", x=case.x)
    texts = {me: bot.set_slot("me", me).text("/ask", "a", x=case.x) for me in ("4", "29")}
    assert len({*texts.values()}) == 2
    for me, text in texts.items():
        assert_says(text, case, me=me)


@pytest.mark.parametrize("case", PAGED, ids=rule_of)
def test_more(chinook, assert_says, case):
    bot = bot_for(case, chinook)
    bot.say("/ask", "a", x=case.x)
    for seen in (4, 8):
        assert_says(bot.text("show more", "more"), case, seen=seen)


def test_another_customers_invoice_is_like_none(chinook):
    rule = "InvoiceLine, where: {InvoiceId: x}, focus: [Quantity, Track.Name]"
    bot = bot_for(Case(rule, None, ""), chinook, OWNERS)
    assert "Evil Walks" in bot.set_slot("me", "4").text("/ask", "a", x="2")
    bot.set_slot("me", "29")
    assert bot.text("/ask", "a", x="2") == bot.text("/ask", "a", x="999").replace("999", "2")
