"""A reply over two joins against one over none, in ten copies of the Chinook music shop.

It uses SQLite, and PostgreSQL too if NLG_PLUGIN_BENCHMARK_DB holds the URL of an empty database.
"""

import gzip
import os
import random
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from benchmarks.timing import medians, report
from nlg_plugin.assembly import build_pipeline, open_knowledge
from nlg_plugin.dialogue.turn import Turn
from nlg_plugin.kb.files.table_file import TableFile
from nlg_plugin.kb.store import KnowledgeBase
from nlg_plugin.training.schedule import public_data

COPIES, ROUNDS = 10, 500
STEP = 10_000  # between the ids of a row's copies
SOURCES = {
    "artists": "SELECT ArtistId, Name, NULL, NULL FROM Artist",
    "albums": "SELECT AlbumId, Title, ArtistId, NULL FROM Album",
    "tracks": "SELECT TrackId, Name, AlbumId, Composer FROM Track",
}
COLUMNS = {
    "artists": ("id", "name"),
    "albums": ("id", "name", "artist_id"),
    "tracks": ("id", "name", "album_id", "composer"),
}
PARENTS = {"artist_id": "artists", "album_id": "albums"}
RULES = {
    "one row, no join": "table: tracks, where: {name: track}, focus: composer",
    "one row, two joins": "table: tracks, where: {name: track}, focus: artists.name",
    "count, no join": "table: tracks, where: {composer: composer}, count: true",
    "count, two joins": "table: tracks, where: {artists.name: artist}, count: true",
}
LOADED_LINKS = """tables:
  albums: {columns: {artist_id: {refers_to: artists.id}}}
  tracks: {columns: {album_id: {refers_to: albums.id}}}
"""

Tables = dict[str, list[tuple]]


def copied(folder: Path) -> Tables:
    """Each copy has its own ids and names."""
    path = folder / "chinook.db"
    path.write_bytes(gzip.decompress((public_data() / "chinook/chinook.sqlite.gz").read_bytes()))

    def cell(value: int | str | None, copy: int) -> int | str | None:
        if isinstance(value, int):
            return value + copy * STEP
        return value and f"{value} {'ABCDEFGHIJ'[copy]}"

    with closing(sqlite3.connect(path)) as db:
        return {
            table: [
                tuple(cell(value, copy) for value in row[: len(COLUMNS[table])])
                for copy in range(COPIES)
                for row in db.execute(sql)
            ]
            for table, sql in SOURCES.items()
        }


def create(url: str, tables: Tables) -> None:
    """With an index on every column."""

    def column(name: str) -> sa.Column:
        if name in PARENTS:
            return sa.Column(name, sa.ForeignKey(f"{PARENTS[name]}.id"), index=True)
        if name == "id":
            return sa.Column(name, sa.Integer, primary_key=True)
        return sa.Column(name, sa.Text, index=True)

    schema = sa.MetaData()
    with sa.create_engine(url).begin() as connection:
        for name, rows in tables.items():
            table = sa.Table(name, schema, *map(column, COLUMNS[name]))
            table.create(connection)
            records = [dict(zip(COLUMNS[name], row, strict=True)) for row in rows]
            connection.execute(table.insert(), records)
            connection.exec_driver_sql(f"ANALYZE {name}")


def load(url: str, tables: Tables) -> None:
    kb = KnowledgeBase(url, create=True)
    for name, rows in tables.items():
        texts = ([None if cell is None else str(cell) for cell in row] for row in rows)
        kb.load(name, TableFile(COLUMNS[name], texts))


def questions(tables: Tables) -> list[dict[str, list[str]]]:
    """The entities of tracks that have a name of their own and a composer."""
    artists = dict(tables["artists"])
    album_artists = {album: artists[artist] for album, _, artist in tables["albums"]}
    names = Counter(name.lower() for _, name, *_ in tables["tracks"])
    known = [
        {"track": [name], "composer": [composer], "artist": [album_artists[album]]}
        for _, name, album, composer in tables["tracks"]
        if composer and names[name.lower()] == 1
    ]
    return random.Random(0).sample(known, ROUNDS + 1)


def compare(url: str, hints: str, tables: Tables, folder: Path) -> None:
    rules = ", ".join(f"{{response: '{name}', {keys}}}" for name, keys in RULES.items())
    (folder / "rules.yml").write_text(f"{hints}rules: [{rules}]")
    pipeline = build_pipeline(open_knowledge(url, folder / "rules.yml"), use_models=False)
    entities = questions(tables)

    def asker(response: str) -> Callable[[int], None]:
        def ask(at: int) -> None:
            assert pipeline.respond(Turn(response, entities=entities[at]))["nlg"]["plan"]

        return ask

    ratios = ((f"{kind}, two joins", f"{kind}, no join") for kind in ("one row", "count"))
    report(medians({name: asker(name) for name in RULES}, ROUNDS), *ratios)


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tables = copied(folder)
        print("  " + ", ".join(f"{len(rows):,} {name}" for name, rows in tables.items()))
        urls = [f"sqlite:///{folder}/existing.db", os.environ.get("NLG_PLUGIN_BENCHMARK_DB")]
        for url in filter(None, urls):
            print(f"  {sa.make_url(url).get_backend_name()}, existing", flush=True)
            create(url, tables)
            compare(url, "", tables, folder)
        print("  sqlite, loaded", flush=True)
        load(url := f"sqlite:///{folder}/loaded.db", tables)
        compare(url, LOADED_LINKS, tables, folder)
