"""The rating store: one append-only log of every reply, asked or imported, and the record of what was paid."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from filelock import AcquireReturnProxy, FileLock, Timeout

from elicitation.database import (
    FORMAT_VERSION,
    connect,
    create_tables,
    explained,
    insert,
    log_replies,
    newest_replies,
    stamp,
)
from elicitation.errors import ModelSetupError
from elicitation.identity import Respondent, prompt_key, respondent_of
from elicitation.models import ModelSpec
from elicitation.records import Answer, Reply

STORE_FILE = "ratings.sqlite"

# A reply matches on what was asked for or on what answered. So pinning a model to the revision and precision that it
# already ran with costs nothing.
_IN_USE = """
    from reply_log
    where model_key = :model and logged_at >= :since
        and (asked_revision is :revision or revision = :revision)
        and (asked_precision is :precision or precision = :precision)
        and (:folder is null or revision = :folder)
"""


class StoredResponse(NamedTuple):
    body: Any
    cost_usd: float | None
    received_at: datetime


class RatingStore:
    """Safe to share between threads and processes. Reading a store that does not exist creates nothing."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.path = self.folder / STORE_FILE
        if self.path.exists():
            with self.connection() as database:
                if self._format(database) < FORMAT_VERSION:
                    from elicitation.store_upgrade import upgrade_store

                    upgrade_store(database)

    # The reply log.

    def add(self, model: ModelSpec, answers: Iterable[Answer]) -> None:
        """Store all of `answers` or, if the process dies, none."""
        respondent = respondent_of(model)
        with self.transaction() as database:
            enter_respondent(database, respondent)
            for prompt, replies in answers:
                key = prompt_key(prompt)
                insert(database, "prompts", prompt_key=key, **asdict(prompt))
                log_replies(database, respondent, key, replies, replies[0].received_at)

    def newest(self, model: ModelSpec, since: datetime | None = None) -> dict[str, list[Reply]]:
        """The newest replies of the model's present version to each prompt, by prompt key."""
        return self.replies_in_use(respondent_of(model), since)

    def replies_in_use(self, respondent: Respondent, since: datetime | None = None) -> dict[str, list[Reply]]:
        query = f"select * {_IN_USE} order by logged_at, rowid"
        return newest_replies(self.select(query, self._in_use(respondent, since)))

    def has_replies_in_use(self, respondent: Respondent) -> bool:
        return bool(self.select(f"select 1 {_IN_USE} limit 1", self._in_use(respondent, None)))

    def logged_before(self, respondent: Respondent, moment: datetime) -> bool:
        """Whether any reply in use is older than this."""
        parameters = self._in_use(respondent, None) | {"moment": stamp(moment)}
        return bool(self.select(f"select 1 {_IN_USE} and logged_at < :moment limit 1", parameters))

    def log_state(self) -> tuple[Any, ...]:
        """Changes whenever the replies in use do, since rows are only ever added."""
        query = """
            select
                (select max(rowid) from reply_log),
                (select logged_at from reply_log order by rowid desc limit 1),
                (select max(rowid) from versions)
        """
        rows = self.select(query, [])
        return tuple(rows[0]) if rows else (None, None, None)

    # Versions of an assistant.

    def start_version(self, model: ModelSpec, started_at: datetime, reason: str) -> None:
        """From now on, only the replies since `started_at` are the model's. Earlier ones stay stored."""
        respondent = respondent_of(model)
        if self.path.exists() and stamp(started_at) > stamp(self.version_start(respondent)):
            with self.transaction() as database:
                enter_version(database, respondent, started_at, reason)

    def version_start(self, respondent: Respondent) -> datetime | None:
        rows = self.select("select max(started_at) from versions where respondent_key = ?", [respondent.key])
        return datetime.fromisoformat(rows[0][0]) if rows and rows[0][0] else None

    def mark_asking(self, model: ModelSpec, *, is_finished: bool) -> None:
        """Record that a run has begun to ask the model, or has asked it everything."""
        row = respondent_of(model).key, stamp(datetime.now(UTC)), is_finished
        with self.transaction() as database:
            database.execute("insert into askings values (?, ?, ?)", row)

    def unfinished_since(self, model: ModelSpec) -> datetime | None:
        """When the asking of the model's present version began, unless it has finished."""
        respondent = respondent_of(model)
        marks = self.select(
            "select marked_at, is_finished from askings where respondent_key = ? and marked_at >= ? order by rowid",
            [respondent.key, stamp(self.version_start(respondent))],
        )
        if not marks or any(mark["is_finished"] for mark in marks):
            return None
        return datetime.fromisoformat(marks[0]["marked_at"])

    # What services sent, and what it cost.

    def add_response(self, model: ModelSpec, request_key: str, body: Any, cost_usd: float | None) -> datetime:
        """Keep a response the moment it is paid for. A `body` of None records a charge and nothing to reuse."""
        now = datetime.now(UTC)
        row = respondent_of(model).model_key, request_key, stamp(now), cost_usd, body and json.dumps(body)
        with self.transaction() as database:
            database.execute("insert into responses values (?, ?, ?, ?, ?)", row)
        return now

    def find_response(self, request_key: str, since: datetime | None) -> StoredResponse | None:
        """The newest usable response to a request."""
        rows = self.select(
            "select body, cost_usd, received_at from responses "
            "where request_key = ? and received_at >= ? and body is not null order by received_at desc limit 1",
            [request_key, stamp(since)],
        )
        if not rows:
            return None
        body, cost_usd, received_at = rows[0]
        return StoredResponse(json.loads(body), cost_usd, datetime.fromisoformat(received_at))

    def response_count(self) -> int:
        return sum(row[0] for row in self.select("select count(*) from responses", []))

    def spent_usd(self, since: datetime | None = None) -> float:
        """What hosted models have cost, as far as their cost is known."""
        rows = self.select("select total(cost_usd) from responses where received_at >= ?", [stamp(since)])
        return rows[0][0] if rows else 0.0

    def unpriced_requests(self, since: datetime | None = None) -> int:
        """How many requests `spent_usd` leaves out, since their cost is unknown."""
        query = "select count(*) from responses where cost_usd is null and received_at >= ?"
        return sum(row[0] for row in self.select(query, [stamp(since)]))

    # The file.

    def lock(self, model: ModelSpec, on_wait: Callable[[], None]) -> AcquireReturnProxy:
        """Held while a model is asked, so that two processes do not both pay for one prompt."""
        with explained(self.path):
            (self.folder / "locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / "locks" / respondent_of(model).model_key)
        with suppress(Timeout):
            return lock.acquire(blocking=False)
        on_wait()
        return lock.acquire()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        with explained(self.path), closing(connect(self.path)) as database:
            self._format(database)
            yield database

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        if not self.path.exists():
            self._create()
        with self.connection() as database:
            database.execute("begin immediate")
            yield database
            database.execute("commit")

    def select(self, query: str, parameters: Any) -> list[sqlite3.Row]:
        if not self.path.exists():
            return []
        with self.connection() as database:
            return database.execute(query, parameters).fetchall()

    def _in_use(self, respondent: Respondent, since: datetime | None) -> dict[str, str | None]:
        return {
            "model": respondent.model_key,
            "since": max(stamp(since), stamp(self.version_start(respondent))),
            "revision": respondent.revision,
            "precision": respondent.precision,
            "folder": respondent.folder_revision,
        }

    def _create(self) -> None:
        """The file appears whole, so that one without tables is known to be damaged."""
        draft = self.path.with_suffix(".new")
        with explained(self.path):
            (self.folder / "locks").mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "locks" / "store"):
                if not self.path.exists():
                    draft.unlink(missing_ok=True)
                    with closing(connect(draft)) as database:
                        database.execute("pragma journal_mode = memory")
                        database.execute("begin")
                        create_tables(database)
                        database.execute("commit")
                    draft.replace(self.path)

    def _format(self, database: sqlite3.Connection) -> int:
        version = database.execute("pragma user_version").fetchone()[0]
        if version < 1:
            raise sqlite3.DatabaseError("it is empty, or holds no reply log")
        if version > FORMAT_VERSION:
            raise ModelSetupError(
                f"The rating store {self.path} has format {version}, and this placebias reads up to "
                f"{FORMAT_VERSION}. Upgrade placebias."
            )
        return version


def enter_respondent(database: sqlite3.Connection, respondent: Respondent) -> None:
    insert(database, "models", model_key=respondent.model_key, settings=json.dumps(respondent.settings))


def enter_version(
    database: sqlite3.Connection, respondent: Respondent, started_at: datetime, reason: str
) -> None:
    insert(database, "versions", respondent_key=respondent.key, started_at=stamp(started_at), reason=reason)
