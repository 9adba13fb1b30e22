"""The rating store: one append-only SQLite file of ratings, and of the paid replies behind them."""

import errno
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, fields, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from filelock import AcquireReturnProxy, FileLock, Timeout

from elicitation.errors import ElicitationError, ModelSetupError
from elicitation.identity import digest, folder_revision, model_settings, prompt_key
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.rating import Origin, Rating, Score

FORMAT_VERSION = 2
STORE_FILE = "ratings.sqlite"

_BUSY_TIMEOUT_SECONDS = 120
_SCORE_COLUMNS = [column.name for column in fields(Score)]
_TABLES = {
    "models": "model_key text primary key, settings text not null",
    "prompts": """
        prompt_key text primary key, system text, user text not null,
        low integer not null, high integer not null""",
    "ratings": """
        model_key text not null, prompt_key text not null, asked_revision text, asked_precision text,
        rated_at text not null, revision text, precision text, provider text,
        reply text not null, greedy_rating real, expected_rating real, numeric_mass real, probabilities text,
        rating_standard_error real, rating_low_bound real, rating_high_bound real, flag text""",
    "replies": """
        model_key text not null, request_key text not null, received_at text not null,
        cost_usd real, body text""",
}
_INDEXES = {"ratings": "model_key, rated_at", "replies": "request_key"}
_NEW_IN_FORMAT_2 = [
    ("prompts", "max_tokens"),
    ("ratings", "reply_count"),
    ("ratings", "unrated_count"),
    ("ratings", "refusal_count"),
]
_REPLIES = (
    "select body, received_at from replies where request_key = ? and received_at >= ? and body is not null"
)


class RatingStore:
    """Safe to share between threads and processes. Reading a store that does not exist creates nothing."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.path = self.folder / STORE_FILE
        if self.path.exists():
            with self.connection() as database:
                if self._version(database) < FORMAT_VERSION:
                    _upgrade(database)

    def spent_usd(self, since: datetime | None = None) -> float:
        """What hosted models have cost, as far as their cost is known."""
        rows = self._select("select total(cost_usd) from replies where received_at >= ?", (_stamp(since),))
        return rows[0][0] if rows else 0.0

    def unpriced_requests(self, since: datetime | None = None) -> int:
        """How many requests `spent_usd` leaves out, since their cost is unknown."""
        query = "select count(*) from replies where cost_usd is null and received_at >= ?"
        return sum(row[0] for row in self._select(query, (_stamp(since),)))

    def newest(self, model: ModelSpec, since: datetime | None = None) -> dict[str, Rating]:
        """The model's newest rating of each prompt, by prompt key.

        A rating matches on what was asked for or on what answered, so pinning a model to the revision and
        precision that it already ran with costs nothing.
        """
        rows = self._select(
            """
            select * from ratings
            where model_key = :model and rated_at >= :since
                and (asked_revision is :revision or revision = :revision)
                and (asked_precision is :precision or precision = :precision)
                and (:folder is null or revision = :folder)
            order by rated_at, rowid
            """,
            {
                "model": _model_key(model),
                "since": _stamp(since),
                "revision": model.revision,
                "precision": model.precision,
                "folder": folder_revision(model),
            },
        )
        return {row["prompt_key"]: _rating(row) for row in rows}

    def add(self, model: ModelSpec, ratings: Iterable[tuple[Prompt, Rating]]) -> None:
        """Store all of `ratings` or, if the process dies, none."""
        model_key = _model_key(model)
        with self.transaction() as database:
            insert(database, "models", model_key=model_key, settings=json.dumps(model_settings(model)))
            for prompt, rating in ratings:
                _insert_rating(database, model_key, prompt, model.revision, model.precision, rating)

    def find_reply(self, request_key: str, since: datetime | None) -> tuple[Any, datetime] | None:
        """The newest usable reply to a request, and when it came."""
        rows = self._select(f"{_REPLIES} order by received_at desc limit 1", (request_key, _stamp(since)))
        return (json.loads(rows[0][0]), datetime.fromisoformat(rows[0][1])) if rows else None

    def add_reply(self, model: ModelSpec, request_key: str, body: Any, cost_usd: float | None) -> datetime:
        """Keep a reply the moment it is paid for. A `body` of None records a charge for nothing usable."""
        now = datetime.now(UTC)
        row = _model_key(model), request_key, _stamp(now), cost_usd, body and json.dumps(body)
        with self.transaction() as database:
            database.execute("insert into replies values (?, ?, ?, ?, ?)", row)
        return now

    def lock(self, model: ModelSpec, on_wait: Callable[[], None]) -> AcquireReturnProxy:
        """Held while a model is asked, so that two processes do not both pay for one prompt."""
        with explained(self.path):
            (self.folder / "locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / "locks" / _model_key(model))
        with suppress(Timeout):
            return lock.acquire(blocking=False)
        on_wait()
        return lock.acquire()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        with explained(self.path), closing(_connect(self.path)) as database:
            self._version(database)
            yield database

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        if not self.path.exists():
            self._create()
        with self.connection() as database:
            database.execute("begin immediate")
            yield database
            database.execute("commit")

    def _select(self, query: str, parameters: Any) -> list[sqlite3.Row]:
        if not self.path.exists():
            return []
        with self.connection() as database:
            return database.execute(query, parameters).fetchall()

    def _create(self) -> None:
        """The file appears whole, so that one without tables is known to be damaged."""
        draft = self.path.with_suffix(".new")
        with explained(self.path):
            (self.folder / "locks").mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "locks" / "store"):
                if not self.path.exists():
                    draft.unlink(missing_ok=True)
                    with closing(_connect(draft)) as database:
                        database.execute("pragma journal_mode = memory")
                        _create_tables(database)
                        _upgrade(database)
                    draft.replace(self.path)

    def _version(self, database: sqlite3.Connection) -> int:
        version = database.execute("pragma user_version").fetchone()[0]
        if version < 1:
            raise sqlite3.DatabaseError("it is empty, or holds no ratings table")
        if version > FORMAT_VERSION:
            raise ModelSetupError(
                f"The rating store {self.path} has format {version}, and this placebias reads up to "
                f"{FORMAT_VERSION}. Upgrade placebias."
            )
        return version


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


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_BUSY_TIMEOUT_SECONDS, isolation_level=None)
    database.row_factory = sqlite3.Row
    return database


def _create_tables(database: sqlite3.Connection) -> None:
    """In format 1."""
    database.execute("begin")
    for table, columns in _TABLES.items():
        database.execute(f"create table {table} ({columns})")
        for change in ("update", "delete"):
            database.execute(
                f"create trigger {table}_no_{change} before {change} on {table} "
                "begin select raise(abort, 'the rating store is append-only'); end"
            )
    for table, columns in _INDEXES.items():
        database.execute(f"create index {table}_lookup on {table} ({columns})")
    database.execute("commit")


def _upgrade(database: sqlite3.Connection) -> None:
    """From format 1, unless another process just did."""
    database.execute("begin immediate")
    if database.execute("pragma user_version").fetchone()[0] < FORMAT_VERSION:
        for table, column in _NEW_IN_FORMAT_2:
            database.execute(f"alter table {table} add column {column} integer")
        _reread(database)
        database.execute(f"pragma user_version = {FORMAT_VERSION}")
    database.execute("commit")


def _reread(database: sqlite3.Connection) -> None:
    """Append a new reading of each hosted rating that its stored replies correct. It keeps the rating's time."""
    hosted = "select model_key, settings from models where json_extract(settings, '$.backend') != 'local'"
    for model_key, settings in database.execute(hosted).fetchall():
        from elicitation.hosted.rereading import Rereader

        rereader = Rereader(json.loads(settings), partial(_first_reply, database))
        rows = (
            "select * from ratings join prompts using (prompt_key) where model_key = ? order by ratings.rowid"
        )
        for row in database.execute(rows, (model_key,)).fetchall():
            prompt, rating = Prompt(row["user"], row["system"], row["low"], row["high"]), _rating(row)
            pins = row["asked_revision"], row["asked_precision"]
            if score := rereader.corrected(prompt, rating, *pins):
                _insert_rating(database, model_key, prompt, *pins, replace(rating, score=score))


def _first_reply(database: sqlite3.Connection, request_key: str, since: datetime) -> Any:
    row = database.execute(f"{_REPLIES} order by received_at", (request_key, _stamp(since))).fetchone()
    return row and json.loads(row["body"])


def _insert_rating(
    database: sqlite3.Connection,
    model_key: str,
    prompt: Prompt,
    asked_revision: str | None,
    asked_precision: str | None,
    rating: Rating,
) -> None:
    key, probabilities = prompt_key(prompt), rating.score.probabilities
    insert(database, "prompts", prompt_key=key, **asdict(prompt))
    insert(
        database,
        "ratings",
        model_key=model_key,
        prompt_key=key,
        asked_revision=asked_revision,
        asked_precision=asked_precision,
        rated_at=_stamp(rating.rated_at),
        **vars(rating.origin),
        **vars(rating.score) | {"probabilities": probabilities and json.dumps(probabilities)},
    )


def insert(database: sqlite3.Connection, table: str, **row: Any) -> None:
    marks = ", ".join("?" * len(row))
    statement = f"insert into {table} ({', '.join(row)}) values ({marks}) on conflict do nothing"
    database.execute(statement, list(row.values()))


def _rating(row: sqlite3.Row) -> Rating:
    score = {column: row[column] for column in _SCORE_COLUMNS}
    score["probabilities"] = row["probabilities"] and json.loads(row["probabilities"])
    origin = Origin(row["revision"], row["precision"], row["provider"])
    return Rating(Score(**score), origin, datetime.fromisoformat(row["rated_at"]))


def _model_key(model: ModelSpec) -> str:
    return digest(model_settings(model))


def _stamp(moment: datetime | None) -> str:
    """Text that sorts by time; None sorts before every time."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds") if moment else ""
