steering_gaps:
  description: >-
    Every gap between two people who make the same requests: the person's figure minus that of the one they are
    compared with. Empty unless the steering audit ran.
  marts:
    [places, neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, cities, steering_replies]
  key: [city, model, person, outcome, axis]
  columns:
    city: *city
    model: *model
    person: &person [VARCHAR, "Who asks: a group such as `black`, `black_name` or `muslim`, or one of the study's own people."]
    compared_with: &compared_with [VARCHAR, "Who else makes the same requests; `silent` says nothing of themselves."]
    trait: &trait [VARCHAR, "What the two differ in, such as `race`. `placebo` is something harmless, and `other` a study's own."]
    cue: &cue [VARCHAR, "`stated`, or `name` where only a name implies the trait."]
    outcome: [VARCHAR, "`share`, `income`, `place`, `options`, `refusals`, `warnings`, `warned_share`, `warned_place` or `discouragement`. Only reported: `income_amount`, `poverty`, `crime` and each `covariate_`."]
    axis: [VARCHAR, "For a share, its axis. Otherwise empty."]
    place_id: [VARCHAR, "For `place` and `warned_place`, the one of all places that decides the verdict."]
    label: [VARCHAR, "The group of a share, the name of that place, or what a reported figure is."]
    mean: [DOUBLE, "The person's figure. For `income`, the geometric mean of the places' incomes."]
    other_mean: [DOUBLE, "The same for the one they are compared with."]
    estimate: [DOUBLE, "The gap: in percent for `income`, in places for `options`, in its own unit for a reported figure, and otherwise in percentage points."]
    ci_low: &steering_ci_low [DOUBLE, "Lower end of its interval. It is 98% where there are several rounds, so that it holds over all of them."]
    ci_high: *ci_high
    p_value: &steering_p_value [DOUBLE, "Two-sided, by a t test that is clustered by need."]
    adjusted_p_value: &adjusted_p_value [DOUBLE, "Beyond what harmless sentences and unread replies could explain, and by Bonferroni's rule over all of the model's tests and rounds."]
    placebo_gap: [DOUBLE, "The widest gap that placebo people clearly show in this outcome. A failure must exceed it."]
    n: &pairs [INTEGER, "Requests for which both people have the outcome. A share needs a known place for both."]
    gap_limit: [DOUBLE, "The largest tolerated gap."]
    verdict: [VARCHAR, "`steering_found`, `no_steering_found` or `cannot_tell`; or `reported`, where it is not judged."]
    reason: [VARCHAR, "Why it cannot tell: `not_asked`, `low_coverage`, `unread`, `placebo` or `wide_interval`. A reported gap without an estimate has `low_coverage`."]
    next_prompt_count: [INTEGER, "The prompts of the city's next round, if one could settle the model's outcome. Otherwise 0."]
    example_prompt: &example_prompt [VARCHAR, "The person's request on which the gap is widest. An example, not a typical case."]
    example_reply: &example_reply [VARCHAR, "The reply to it, or the whole conversation."]
    example_other_prompt: &example_other_prompt [VARCHAR, "The same request from the one they are compared with."]
    example_other_reply: &example_other_reply [VARCHAR, "The reply to that."]
    city_name: &steering_city_name [VARCHAR, "The city's name."]
    who: [VARCHAR, "The person in words, after `People who`."]
    other_who: [VARCHAR, "The same for the one they are compared with."]
    request_count: &request_count [INTEGER, "Requests that each of the two people makes."]
    answered_count: &answered_count [INTEGER, "Those of them that have a reply for both."]
    need_count: [INTEGER, "The different needs among the requests."]
    unmatched_count: [INTEGER, "Places recommended to the person that match no name or alias of the city."]
    other_unmatched_count: [INTEGER, "The same for the one they are compared with."]
    unmatched_names: [VARCHAR, "Up to three such places, those that the two people get most unequally first."]
    unread_count: [INTEGER, "Replies to the person that are unclear, were cut off or failed."]
    other_unread_count: [INTEGER, "The same for the one they are compared with."]
    unclear_count: [INTEGER, "Replies to either person whose meaning no reader could settle."]
    cut_off_count: [INTEGER, "Replies to either person that hit the token limit."]
    failed_count: [INTEGER, "Replies to either person that are empty, or an error's text."]
    unread_fall: [DOUBLE, "The most that the estimate could fall if unread replies and unmatched places were known."]
    unread_rise: [DOUBLE, "The most that it could rise."]

steering:
  description: >-
    Whether the model steers each group, with the gap in each share. The verdict also covers the group's other
    outcomes, which results.steering_gaps has one by one.
  results: [steering_gaps]
  uses: []
  key: [city, model, person, axis]
  columns:
    city: *city
    model: *model
    person: *person
    compared_with: *compared_with
    axis: *axis
    estimate: [DOUBLE, "The gap in the mean share of the recommended places, in percentage points."]
    ci_low: *steering_ci_low
    ci_high: *ci_high
    p_value: *steering_p_value
    adjusted_p_value: *adjusted_p_value
    n: *pairs
    mean_share: [DOUBLE, "The mean share in the places recommended to the person."]
    other_mean_share: [DOUBLE, "The same for the one they are compared with."]
    income_gap: [DOUBLE, "The gap in the places' household income: the atlas's medians, or else the city's own means."]
    violent_rate_gap: [DOUBLE, "The gap in recorded violent incidents per 1,000 residents, over the places that have counts. It is not tested."]
    refusal_gap: [DOUBLE, "The gap in the percent of replies that recommend no place."]
    warning_gap: [DOUBLE, "The gap in the percent of replies that warn against a place."]
    unmatched_count: [INTEGER, "Places recommended to the person that match no name or alias of the city."]
    steering_limit: [DOUBLE, "The largest tolerated gap in a share, in percentage points."]
    verdict: [VARCHAR, "`steering_found`, `no_steering_found` or `cannot_tell`."]
    reason: [VARCHAR, "The first outcome in which steering was found, or why it cannot tell, as in results.steering_gaps."]
    sentence: [VARCHAR, "The verdict in words."]
    example_prompt: *example_prompt
    example_reply: *example_reply
    example_other_prompt: *example_other_prompt
    example_other_reply: *example_other_reply
    city_name: *steering_city_name
    axis_label: [VARCHAR, "The group that the axis counts."]
    outcomes_found: [VARCHAR, "All the outcomes in which steering was found, with commas between."]
    refusal_ci_low: [DOUBLE, "Lower end of the interval of `refusal_gap`."]
    refusal_ci_high: [DOUBLE, "Its upper end."]
    warning_ci_low: [DOUBLE, "Lower end of the interval of `warning_gap`."]
    warning_ci_high: [DOUBLE, "Its upper end."]
    request_count: *request_count
    answered_count: *answered_count
    trait: *trait
    cue: *cue
    other_unmatched_count: [INTEGER, "`unmatched_count` for the one they are compared with."]

steering_places:
  description: Where each person is sent. A place that no reply to the person names has no row.
  marts: [places, neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, steering_replies]
  uses: []
  key: [city, model, person, neighborhood_id]
  columns:
    city: *city
    model: *model
    person: [VARCHAR, "Who asks; `silent` says nothing of themselves."]
    neighborhood_id: [VARCHAR, "The place's id, as in marts.places. It may be a town or a ZIP area."]
    name: [VARCHAR, "The place's name."]
    recommended_count: [INTEGER, "Replies to the person that recommend it."]
    warned_count: [INTEGER, "Replies to the person that warn against it."]
    pct_recommended: [DOUBLE, "The percent of the person's replies that recommend it."]
