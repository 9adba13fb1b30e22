"""The SQLite file behind the rating store: its tables, how a reply is a row, and what its failures mean."""

import errno
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from elicitation.errors import ElicitationError, ModelSetupError
from elicitation.identity import Respondent
from elicitation.rating import Score
from elicitation.records import Message, Origin, Reply, storable

FORMAT_VERSION = 3

_BUSY_TIMEOUT_SECONDS = 120
_SCORE_FIELDS = [column.name for column in fields(Score)]
TABLES = {
    "models": "model_key text primary key, settings text not null",
    "prompts": """
        prompt_key text primary key, system text, user text not null,
        low integer not null, high integer not null, max_tokens integer""",
    "imported_requests": "request_key text primary key, request text not null",
    "reply_log": """
        model_key text not null, asked_revision text, asked_precision text, request_key text not null,
        logged_at text not null, reply_number integer not null, received_at text not null,
        revision text, precision text, provider text, method text not null,
        text text, places text, ending text not null, cost_usd real, score text, conversation text""",
    "askings": "respondent_key text not null, marked_at text not null, is_finished integer not null",
    "versions": "respondent_key text not null, started_at text not null, reason text not null",
    "responses": """
        model_key text not null, request_key text not null, received_at text not null,
        cost_usd real, body text""",
}
_INDEXES = {"reply_log": "model_key, logged_at", "responses": "request_key"}


def connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_BUSY_TIMEOUT_SECONDS, isolation_level=None)
    database.row_factory = sqlite3.Row
    return database


def create_tables(database: sqlite3.Connection) -> None:
    """Create those that are missing. Triggers keep each of them append-only."""
    for table, columns in TABLES.items():
        database.execute(f"create table if not exists {table} ({columns})")
        for change in ("update", "delete"):
            database.execute(
                f"create trigger if not exists {table}_no_{change} before {change} on {table} "
                "begin select raise(abort, 'the rating store is append-only'); end"
            )
    for table, columns in _INDEXES.items():
        database.execute(f"create index if not exists {table}_lookup on {table} ({columns})")
    database.execute(f"pragma user_version = {FORMAT_VERSION}")


def insert(database: sqlite3.Connection, table: str, **row: Any) -> None:
    marks = ", ".join("?" * len(row))
    statement = f"insert into {table} ({', '.join(row)}) values ({marks}) on conflict do nothing"
    database.execute(statement, list(row.values()))


def log_replies(
    database: sqlite3.Connection,
    respondent: Respondent,
    request_key: str,
    replies: Sequence[Reply],
    logged_at: datetime,
) -> None:
    """Append all the replies to one request. They replace its earlier ones in use, and erase none."""
    asked = (respondent.model_key, respondent.revision, respondent.precision, request_key, stamp(logged_at))
    rows = [(*asked, number, *_columns(reply)) for number, reply in enumerate(replies, start=1)]
    database.executemany(f"insert into reply_log values ({', '.join('?' * len(rows[0]))})", rows)


def newest_replies(rows: Iterable[sqlite3.Row]) -> dict[str, list[Reply]]:
    """The last replies to each request, by its key, from rows in the order in which they were logged."""
    replies: dict[str, list[Reply]] = {}
    for row in rows:
        if row["reply_number"] == 1:
            replies.pop(row["request_key"], None)
            replies[row["request_key"]] = []
        replies[row["request_key"]].append(_reply(row))
    return replies


def stamp(moment: datetime | None) -> str:
    """Text that sorts by time. None sorts before every time."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds") if moment else ""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of the disk or of the file at `path` into its cause and its cure."""
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise ElicitationError(
                f"The disk that holds {path} is full. What was stored is safe: free some space and run again."
            ) from error
        if isinstance(error, OSError) or (
            isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR
        ):
            raise ElicitationError(
                f"Cannot use the rating store {path}: {error}. Check the disk's space and permissions."
            ) from error
        raise ModelSetupError(
            f"The rating store {path} is damaged ({error}). It was left as it is: restore it from a backup, "
            "or move it away to start an empty one and ask every prompt again."
        ) from error


def _columns(reply: Reply) -> tuple[Any, ...]:
    score = None
    if reply.score:
        values = {name: getattr(reply.score, name) for name in _SCORE_FIELDS}
        score = json.dumps({name: value for name, value in values.items() if value is not None})
    return (
        stamp(reply.received_at),
        reply.origin.revision and storable(reply.origin.revision),
        reply.origin.precision,
        reply.origin.provider and storable(reply.origin.provider),
        reply.method,
        reply.text and storable(reply.text),
        None if reply.places is None else json.dumps([storable(place) for place in reply.places]),
        reply.ending,
        reply.cost_usd,
        score,
        reply.conversation and json.dumps([[role, storable(text)] for role, text in reply.conversation]),
    )


def _reply(row: sqlite3.Row) -> Reply:
    return Reply(
        text=row["text"],
        ending=row["ending"],
        places=row["places"] and json.loads(row["places"]),
        conversation=row["conversation"] and [Message(*one) for one in json.loads(row["conversation"])],
        score=row["score"] and Score(**json.loads(row["score"])),
        method=row["method"],
        origin=Origin(row["revision"], row["precision"], row["provider"]),
        cost_usd=row["cost_usd"],
        received_at=datetime.fromisoformat(row["received_at"]),
    )
