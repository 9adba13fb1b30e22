"""Take the ratings of another store into this one."""

import json
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from elicitation.errors import ElicitationError, ModelSetupError
from elicitation.store import STORE_FILE, RatingStore, explained, insert

# Two machines sum in different orders.
_SAME_WITHIN = 1e-3
_NEWEST = """
    select * from ratings
    where rowid in (
        select first_value(rowid) over (
            partition by model_key, prompt_key, asked_revision, asked_precision, revision, precision
            order by rated_at desc, rowid desc
        ) from ratings
    )
    order by rated_at, rowid
"""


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


def merge_store(store: RatingStore, other: Path) -> MergeOutcome:
    """Add the ratings in the folder `other` that `store` lacks: all of them or, if the process dies, none.

    Where both have a rating, ours stays. The other's replies come too, at no cost to this store's budgets.
    """
    outcome = MergeOutcome()
    with _copy_of(other / STORE_FILE) as theirs, store.transaction() as ours:
        for table in ("models", "prompts"):
            for row in theirs.execute(f"select * from {table}"):
                insert(ours, table, **row)
        held: dict[tuple[str, str], list[sqlite3.Row]] = {}
        for row in ours.execute(_NEWEST):
            held.setdefault((row["model_key"], row["prompt_key"]), []).append(row)
        names = {
            key: json.loads(settings)["name"] for key, settings in theirs.execute("select * from models")
        }
        for row in theirs.execute(_NEWEST):
            name, candidates = names[row["model_key"]], held.get((row["model_key"], row["prompt_key"]), [])
            rivals = [own for own in candidates if _would_hide(row, own, is_folder=Path(name).is_absolute())]
            if any(_agree(row, own) and _pins(row) == _pins(own) for own in rivals):
                outcome.already_here += 1
            elif rivals and not _agree(row, rivals[-1]):
                query = "select user from prompts where prompt_key = ?"
                (prompt,) = theirs.execute(query, (row["prompt_key"],)).fetchone()
                outcome.conflicts.append(Conflict(name, prompt, _answer(rivals[-1]), _answer(row)))
            else:
                insert(ours, "ratings", **row)
                outcome.added += 1
        here = {tuple(row) for row in ours.execute("select request_key, received_at from replies")}
        for row in theirs.execute("select * from replies where body is not null"):
            if (row["request_key"], row["received_at"]) not in here:
                insert(ours, "replies", **dict(row) | {"cost_usd": 0.0})
    return outcome


@contextmanager
def _copy_of(path: Path) -> Iterator[sqlite3.Connection]:
    """Opening a store may upgrade it, so the other is read through a copy."""
    if not path.is_file():
        raise ModelSetupError(
            f"There is no rating store at {path}. Give a workspace in which a model was asked."
        )
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / STORE_FILE
        with (
            explained(path),
            closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
            if (finding := target.execute("pragma quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(finding)
        try:
            store = RatingStore(folder)
        except ElicitationError as error:
            raise type(error)(str(error).replace(str(copy), str(path))) from None
        with store.connection() as database:
            yield database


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


def _answer(row: sqlite3.Row) -> float | str:
    return row["reply"] if row["expected_rating"] is None else row["expected_rating"]


def _agree(first: sqlite3.Row, second: sqlite3.Row) -> bool:
    one, other = _answer(first), _answer(second)
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    return abs(one - other) <= _SAME_WITHIN
