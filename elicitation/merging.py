"""Take the asked replies of another store into this one."""

import json
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from elicitation.database import explained, insert, newest_replies
from elicitation.errors import ElicitationError
from elicitation.identity import Respondent
from elicitation.imported import IMPORTED
from elicitation.pooling import pool
from elicitation.prompts import Prompt
from elicitation.store import STORE_FILE, RatingStore

# Two machines sum in different orders.
_SAME_WITHIN = 1e-3

Rows = Sequence[sqlite3.Row]
"""The rows of the log that hold the replies to one prompt."""


@dataclass(frozen=True)
class Conflict:
    """Two answers of one model to one prompt: the ratings or, where there is none, the replies."""

    model: str
    prompt: str
    ours: float | str
    theirs: float | str


@dataclass
class MergeOutcome:
    added: int = 0
    already_here: int = 0
    conflicts: list[Conflict] = field(default_factory=list)
    outdated: int = 0
    """Prompts whose replies there are older than the model's present version here."""


def merge_store(store: RatingStore, other: RatingStore) -> MergeOutcome:
    """Add the asked replies that `store` lacks: all of them or, if the process dies, none.

    Where both have replies to a prompt, ours stay. The other's responses come too, at no cost to this store's budgets.
    """
    outcome = MergeOutcome()
    with other.connection() as theirs, store.transaction() as ours:
        held: dict[tuple[str, str], list[Rows]] = {}
        for _, rows in _replies_in_use(ours):
            held.setdefault((rows[0]["model_key"], rows[0]["request_key"]), []).append(rows)
        for table in ("models", "prompts"):
            for row in theirs.execute(f"select * from {table}"):
                insert(ours, table, **row)
        prompts = {
            key: Prompt(user, system, *rest)
            for key, system, user, *rest in theirs.execute("select * from prompts")
        }
        our_starts = _version_starts(ours)
        for respondent, rows in _replies_in_use(theirs):
            first, name = rows[0], respondent.settings["name"]
            if first["logged_at"] < our_starts.get(respondent.key, ""):
                outcome.outdated += 1
                continue
            prompt = prompts[first["request_key"]]
            candidates = held.get((first["model_key"], first["request_key"]), [])
            rivals = [
                own for own in candidates if _would_hide(first, own[0], is_folder=Path(name).is_absolute())
            ]
            answer = _answer(prompt, rows)
            if any(_agree(answer, _answer(prompt, own)) and _pins(first) == _pins(own[0]) for own in rivals):
                outcome.already_here += 1
            elif rivals and not _agree(answer, _answer(prompt, rivals[-1])):
                outcome.conflicts.append(Conflict(name, prompt.user, _answer(prompt, rivals[-1]), answer))
            else:
                for row in rows:
                    insert(ours, "reply_log", **row)
                outcome.added += 1
        _merge_responses(ours, theirs)
    return outcome


@contextmanager
def copy_of_store(folder: Path) -> Iterator[RatingStore]:
    """Opening a store may upgrade it, so another workspace's is read through a copy."""
    path = folder / STORE_FILE
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / STORE_FILE
        if path.is_file():
            with (
                explained(path),
                closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as source,
                closing(sqlite3.connect(copy)) as target,
            ):
                source.backup(target)
                (finding,) = target.execute("pragma quick_check(1)").fetchone()
                if finding != "ok":
                    raise sqlite3.DatabaseError(finding)
        try:
            store = RatingStore(scratch)
        except ElicitationError as error:
            raise type(error)(str(error).replace(str(copy), str(path))) from None
        yield store


def _version_starts(database: sqlite3.Connection) -> dict[str, str]:
    rows = database.execute("select respondent_key, max(started_at) from versions group by respondent_key")
    return dict(rows.fetchall())


def _replies_in_use(database: sqlite3.Connection) -> Iterator[tuple[Respondent, Rows]]:
    """The newest replies of each asked model to each prompt, for each revision and precision."""
    starts = _version_starts(database)
    for model_key, text in database.execute("select * from models").fetchall():
        settings = json.loads(text)
        if settings["backend"] == IMPORTED:
            continue
        newest: dict[tuple[str | None, ...], list[sqlite3.Row]] = {}
        query = "select * from reply_log where model_key = ? order by logged_at, rowid"
        for row in database.execute(query, [model_key]).fetchall():
            if row["reply_number"] == 1:
                key = (row["request_key"], *_pins(row), row["revision"], row["precision"])
                newest[key] = []
            newest[key].append(row)
        for rows in sorted(newest.values(), key=lambda rows: rows[0]["logged_at"]):
            respondent = Respondent(settings, *_pins(rows[0]))
            if rows[0]["logged_at"] >= starts.get(respondent.key, ""):
                yield respondent, rows


def _merge_responses(ours: sqlite3.Connection, theirs: sqlite3.Connection) -> None:
    """They let a prompt that was half asked there go on here. Those of a version that has ended are left."""
    here = {tuple(row) for row in ours.execute("select request_key, received_at from responses")}
    since = max(_version_starts(theirs).values(), default="")
    for row in theirs.execute("select * from responses where body is not null and received_at >= ?", [since]):
        if (row["request_key"], row["received_at"]) not in here:
            insert(ours, "responses", **dict(row) | {"cost_usd": 0.0})


def _would_hide(theirs: sqlite3.Row, ours: sqlite3.Row, *, is_folder: bool) -> bool:
    """Whether one model's settings can match both. A folder's match only its present files."""
    if is_folder and theirs["revision"] != ours["revision"]:
        return False
    parts = ("revision", "precision")
    return all(
        theirs[f"asked_{part}"] == ours[f"asked_{part}"] or theirs[part] == ours[part] for part in parts
    )


def _pins(row: sqlite3.Row) -> tuple[str | None, str | None]:
    return row["asked_revision"], row["asked_precision"]


def _answer(prompt: Prompt, rows: Rows) -> float | str:
    (replies,) = newest_replies(rows).values()
    rating = pool(prompt, replies).expected_rating
    return (replies[0].text or "") if rating is None else rating


def _agree(one: float | str, other: float | str) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    return abs(one - other) <= _SAME_WITHIN
