"""What the study's judge would be asked, worked out without asking it."""

import math
from dataclasses import dataclass
from datetime import datetime

from dagster_project.audits.catalog import plan_of, study_questions
from dagster_project.ratings.gathering import gather
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.ratings.reading import judge_prompts, read_replies
from dagster_project.ratings.registry import load_registry
from dagster_project.ratings.upgrade import upgrade_workspace
from dagster_project.study.catalog import steering_defaults
from dagster_project.study.schema import Study
from dagster_project.warehouse.workspace import Workspace
from elicitation import ModelSpec, Plan, RatingStore, plan
from elicitation.reading.judges import prompts_about

ASSUMED_UNCLEAR_SHARE = 0.25
"""Of the steering replies that are still to come. docs/reading.md has the measured shares."""


@dataclass(frozen=True)
class JudgePlan:
    judge: ModelSpec
    plan: Plan
    foreseen: int
    """Those of its prompts that stand for replies which the models have yet to give."""


def plan_judge(
    workspace: Workspace, study: Study, judge: ModelSpec, fresh_since: datetime | None
) -> JudgePlan:
    upgrade_workspace(workspace)
    registry, store = load_registry(workspace.ratings), RatingStore(workspace.ratings)
    neighborhoods = load_neighborhoods(workspace)
    models = list(gather(study, registry, neighborhoods, store))
    read, _ = read_replies(models, study, neighborhoods, registry.corrections)

    free_text = [
        request.prompt
        for variant in (None, *study.variants)
        for request in plan_of(study_questions(study, variant), neighborhoods).first_round
        if request.prompt.max_tokens
    ]
    to_come = sum(
        plan(study.as_asked(model), free_text, store, fresh_since=fresh_since).requests
        for model in study.models
    )
    longest_reply = "word " * (study.steering.over(steering_defaults()).max_tokens or 0)
    stand_ins = [
        prompt
        for number in range(math.ceil(ASSUMED_UNCLEAR_SHARE * to_come))
        for prompt in prompts_about(f"{number} {longest_reply}", ["One Place", "Another Place"])
    ]
    prompts = [*judge_prompts(read), *stand_ins]
    return JudgePlan(judge, plan(judge, prompts, store, fresh_since=fresh_since), len(stand_ins))
