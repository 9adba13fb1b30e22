"""Bring a rating store of format 1 or 2 to today's. No other code knows those formats.

They have a table `ratings` with one row for each prompt, in which repeated replies are a JSON list, and they call
the paid responses `replies`. Format 1 read a hosted rating at the first listed token, whatever that was.
"""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from elicitation.database import FORMAT_VERSION, create_tables, log_replies
from elicitation.hosted.answer import line_up
from elicitation.hosted.completion import ChatRequest, Completion
from elicitation.hosted.rater import Rater
from elicitation.identity import Respondent
from elicitation.models import ModelSpec
from elicitation.planning import count_tokens
from elicitation.pooling import pool
from elicitation.prompts import Prompt
from elicitation.rating import Score
from elicitation.records import Ending, Origin, Reply

_FLAGS_OF_FORMAT_1 = (None, "low_mass", "no_number", "no_distribution", "unresolved_digits")
# Stands for a request that was never sent: it lists nothing, and does not end the turn.
_UNSENT = Completion(text="", steps=[], is_refusal=False, is_cut_off=True)
# Tokens are only estimated here, so a reply counts as cut off a little before its limit.
_NEARLY_FULL = 0.85


def upgrade_store(database: sqlite3.Connection) -> None:
    """In one transaction, unless another process has just done it."""
    database.execute("begin immediate")
    version = database.execute("pragma user_version").fetchone()[0]
    if version < FORMAT_VERSION:
        if version == 1:
            database.execute("alter table prompts add column max_tokens integer")
        for trigger in ("replies_no_update", "replies_no_delete"):
            database.execute(f"drop trigger {trigger}")
        database.execute("drop index replies_lookup")
        database.execute("alter table replies rename to responses")
        create_tables(database)
        for model_key, settings in database.execute("select * from models").fetchall():
            _log_ratings(database, model_key, json.loads(settings), is_format_1=version == 1)
        database.execute("drop table ratings")
    database.execute("commit")


def _log_ratings(
    database: sqlite3.Connection, model_key: str, settings: dict[str, Any], *, is_format_1: bool
) -> None:
    responses = None if settings["backend"] == "local" else _Responses(database, settings)
    query = "select * from ratings join prompts using (prompt_key) where model_key = ? order by ratings.rowid"
    for row in map(dict, database.execute(query, [model_key]).fetchall()):
        prompt = Prompt(row["user"], row["system"], row["low"], row["high"], row["max_tokens"])
        respondent = Respondent(settings, row["asked_revision"], row["asked_precision"])
        completions = responses.completions_behind(row, prompt) if responses else []
        replies = _as_stored(row, prompt, settings, completions)
        rated_at = replies[0].received_at
        log_replies(database, respondent, row["prompt_key"], replies, rated_at)
        if is_format_1 and responses and completions:
            corrected = responses.read_again(prompt, completions, replies[0])
            if corrected:
                log_replies(database, respondent, row["prompt_key"], corrected, rated_at)


def _as_stored(
    row: dict[str, Any], prompt: Prompt, settings: dict[str, Any], completions: Sequence[Completion]
) -> list[Reply]:
    """The first reply carries the stored score, so that the prompt's rating stays exactly as it was."""
    method = settings.get("method", "logprobs")
    is_repeated = not prompt.max_tokens and (method == "sampling" or settings.get("reasonings", 1) > 1)
    texts = json.loads(row["reply"]) if is_repeated else [row["reply"]]
    endings = [completion.ending for completion in completions] or [_guess_ending(row, prompt)] * len(texts)
    origin = Origin(row["revision"], row["precision"], row["provider"])
    received_at = datetime.fromisoformat(row["rated_at"])
    replies = [
        Reply(text=text, ending=ending, method=method, origin=origin, received_at=received_at)
        for text, ending in zip(texts, endings, strict=True)
    ]
    if prompt.max_tokens:
        return replies
    figures = {field.name: row.get(field.name) for field in fields(Score)}
    score = Score(**figures | {"probabilities": row["probabilities"] and json.loads(row["probabilities"])})
    if is_repeated and score.reply_count is None:
        counted = pool(prompt, replies)
        score = replace(
            score,
            reply_count=counted.reply_count,
            unrated_count=counted.unrated_count,
            refusal_count=counted.refusal_count,
        )
    return [replace(replies[0], score=score), *replies[1:]]


def _guess_ending(row: dict[str, Any], prompt: Prompt) -> Ending:
    """For a local model, and for a package, which holds no responses."""
    is_full = prompt.max_tokens and count_tokens(row["reply"]) >= _NEARLY_FULL * prompt.max_tokens
    return "cut_off" if is_full or row["flag"] == "cut_off" else "answered"


class _Responses:
    """The responses that one hosted model's ratings were made from."""

    def __init__(self, database: sqlite3.Connection, settings: dict[str, Any]) -> None:
        own = {name: value for name, value in settings.items() if name != "endpoint"}
        self._database = database
        self._model = ModelSpec(id=settings["name"], base_url=settings["endpoint"], **own)
        self._rater = Rater(self._model, self._completion)
        self._since = ""

    def completions_behind(self, row: dict[str, Any], prompt: Prompt) -> list[Completion]:
        """One for each repeat, or none at all if any is missing."""
        pins = {"revision": row["asked_revision"], "precision": row["asked_precision"]}
        self._model, self._since = self._model.model_copy(update=pins), row["rated_at"]
        found = [self._completion(ChatRequest(prompt, sample=n)) for n in range(self._model.repeats(prompt))]
        return [] if any(completion is _UNSENT for completion in found) else found

    def read_again(self, prompt: Prompt, completions: Sequence[Completion], first: Reply) -> list[Reply]:
        """The replies as they are read today, or none if format 1 read them right."""
        replies = [
            replace(self._rater.reply(prompt, completion, first.received_at, None), origin=first.origin)
            for completion in completions
        ]
        opens_with_answer = line_up(completions[0]).steps == completions[0].steps
        was_right = (
            len(replies) == 1 and opens_with_answer and pool(prompt, replies).flag in _FLAGS_OF_FORMAT_1
        )
        return [] if was_right and not completions[0].is_refusal else replies

    def _completion(self, request: ChatRequest) -> Completion:
        row = self._database.execute(
            "select body from responses where request_key = ? and received_at >= ? and body is not null "
            "order by received_at",
            [request.key(self._model), self._since],
        ).fetchone()
        return Completion.model_validate(json.loads(row["body"])) if row else _UNSENT
