"""From a `--db` URL to a SQLAlchemy engine."""

import sqlite3
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError

from nlg_plugin.errors import NlgError
from nlg_plugin.kb.sizes import add_functions

_CONNECT_SECONDS = 3


def open_engine(url: str, create: bool) -> sa.Engine:
    """The pool has no limit, so a slow table cannot take every connection."""
    try:
        parsed = sa.make_url(url)
        if parsed.drivername in ("postgres", "postgresql") and not find_spec("psycopg2"):
            parsed = parsed.set(drivername="postgresql+psycopg")
        if parsed.get_backend_name() == "sqlite":
            return _sqlite_engine(parsed, create)
        is_psycopg = parsed.get_driver_name().startswith("psycopg")
        waits = {}
        if is_psycopg and "connect_timeout" not in parsed.query:
            waits["connect_timeout"] = _CONNECT_SECONDS
        return sa.create_engine(parsed, hide_parameters=True, connect_args=waits, max_overflow=-1)
    except (ArgumentError, ValueError) as error:
        raise NlgError("--db is not a SQLAlchemy URL; write one like sqlite:///kb.db") from error
    except ImportError as error:
        package = "psycopg[binary]" if error.name == "psycopg" else error.name
        raise NlgError(f"--db needs a driver; run `pip install '{package}'`") from error


def _sqlite_engine(url: sa.URL, create: bool) -> sa.Engine:
    path = url.database or ""
    if "uri" in url.query and path.startswith("file:"):
        path = unquote(urlsplit(path).path)
    if path in ("", ":memory:"):
        shared = {"check_same_thread": False}
        engine = sa.create_engine(url, poolclass=sa.StaticPool, connect_args=shared)
    elif create or Path(path).exists():
        engine = sa.create_engine(url, hide_parameters=True, max_overflow=-1)
    else:
        raise NlgError(
            f"there is no database at {path}; check --db, or run `nlg-plugin kb load FILE`"
        )
    sa.event.listen(engine, "connect", _prepare)
    return engine


def _prepare(driver: sqlite3.Connection, _: Any) -> None:
    driver.isolation_level = None
    add_functions(driver)
