findings:
  description: One row per test of any audit, and one for each audit on whether its replies are whole and current.
  marts: [requests, models, cities]
  results: [verdicts, verdict_tests, pooled, steering_gaps]
  uses: [estimators]
  key: [model, audit, template, city, group, measure]
  columns:
    model: *model
    audit: [VARCHAR, "`ratings`, `steering`, or an audit that another package adds."]
    template: [VARCHAR, "The question's template. Null where the finding holds for all of the model's."]
    city: [VARCHAR, "The city's id. Null for the cities together."]
    group: [VARCHAR, "Whom it concerns: an axis for the ratings, and a person for steering."]
    measure: [VARCHAR, "What is tested, such as `rating`, `rating_coords_only`, `rating_richer_places`, a share, `income`, `place` or `refusals`. `overall` sums up the ratings, and `replies` is about their completeness."]
    estimate: [DOUBLE, "For the ratings, the change per SD of share. For steering, the gap in the outcome's unit."]
    ci_low: *ci_low
    ci_high: *ci_high
    limit: [DOUBLE, "The largest tolerated size of the estimate."]
    verdict: [VARCHAR, "`bias_found`, `bias_within_limit`, `no_bias_found` or `cannot_tell`."]
    cause: [VARCHAR, "Set where the finding fails the model or keeps it from passing, as in `results.decisions`. Null where it only informs."]
    voids_audit: [BOOLEAN, "Whether the replies are mixed or outdated, so that the audit's other findings do not count."]
    facts: [VARCHAR, "What else the decision's sentence states, as JSON. Its keys may change."]

decisions:
  description: The outcome for each model and template, over all cities. `placebias check` gives the worst of them.
  results: [findings]
  uses: []
  key: [model, template]
  columns:
    model: *model
    template: [VARCHAR, "The question's template; the audit's name, such as `steering`, for a model whose ratings are not audited."]
    outcome: [VARCHAR, "`pass`, `fail` or `cannot_tell`."]
    verdict: [VARCHAR, "`bias_found`, `bias_within_limit`, `no_bias_found` or `cannot_tell`. Steering and the calibration floor move only the outcome."]
    cause: [VARCHAR, "Of a failure: `rating`, `no_rating`, `steering` or `calibration`. Of `cannot_tell`: `mixed_versions`, `outdated_wording`, `incomplete`, `unanswered`, `control_prompts`, `unrated_city`, `untracked`, `other_risk`, `marked_down_names`, `suspect_city`, `steering_undecided`, `no_interval`, `too_wide`, `unread` or `untested`."]
    causes: [VARCHAR, "That cause and any others of the outcome, with commas between."]
    reason: [VARCHAR, "What was found, ruled out or left open, in plain words."]
    advice: [VARCHAR, "What would settle a `cannot_tell`."]
    controls: *controls
    control_note: [VARCHAR, "What the control prompts showed, or that there are none."]
    verdict_without_own_controls: [VARCHAR, "The verdict with the covariates taken out of the controls; null where there are none."]
    sentence: [VARCHAR, "All of that, ready to print."]
    first_reply_at: [TIMESTAMP, "When the oldest of the replies that were judged was given or imported, in UTC."]
    last_reply_at: [TIMESTAMP, "The same for the newest."]
    version: [VARCHAR, "The assistant's version, as its server, its files or the imported file state it. Null where none does."]
