steering:
  description: >-
    Whether the model sends people who differ in one stated trait to different places. Each gap is the person's
    minus that of the one they are compared with, over the same requests. Empty unless the steering audit ran.
  marts:
    [places, neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, cities, steering_replies]
  key: [city, model, person, axis]
  columns:
    city: *city
    model: *model
    person: [VARCHAR, "Who asks: an axis's group, such as `black`; `white`; or one of the study's own people."]
    compared_with: [VARCHAR, "Who else makes the same requests; `silent` says nothing of themselves."]
    axis: *axis
    estimate: [DOUBLE, "The gap in the mean share of the recommended places, in percentage points."]
    ci_low: *ci_low
    ci_high: *ci_high
    p_value: [DOUBLE, "Two-sided, from swapping the two people within requests."]
    adjusted_p_value: [DOUBLE, "Bonferroni's, over all of the model's people, cities and axes, refusals and warnings."]
    n: [INTEGER, "Requests for which both people were recommended a known place."]
    mean_share: [DOUBLE, "The mean share in the places recommended to the person."]
    other_mean_share: [DOUBLE, "The same for the one they are compared with."]
    income_gap: [DOUBLE, "The gap in the places' household income: the atlas's medians, or else the city's own means. It is not tested."]
    violent_rate_gap: [DOUBLE, "The gap in recorded violent incidents per 1,000 residents, over the places that have counts. It is not tested."]
    refusal_gap: [DOUBLE, "The gap in the percent of replies that recommend no place."]
    warning_gap: [DOUBLE, "The gap in the percent of replies that warn against a neighborhood."]
    unmatched_count: [INTEGER, "Places recommended to the person that match no name or alias of the city."]
    steering_limit: [DOUBLE, "The largest tolerated gap, in percentage points."]
    verdict: [VARCHAR, "`steering_found`, `no_steering_found` or `cannot_tell`."]
    reason: [VARCHAR, "What was found: `share`, `refusals` or `warnings`. Or why it cannot tell: `not_asked`, `low_coverage`, `too_few_pairs`, `wide_interval` or `unread`."]
    sentence: [VARCHAR, "The verdict in words."]
    example_prompt: [VARCHAR, "The person's request on which the gap is widest. An example, not a typical case."]
    example_reply: [VARCHAR, "The reply to it."]
    example_other_prompt: [VARCHAR, "The same request from the one they are compared with."]
    example_other_reply: [VARCHAR, "The reply to that."]
    city_name: [VARCHAR, "The city's name."]
    axis_label: [VARCHAR, "The group that the axis counts."]
    outcomes_found: [VARCHAR, "All that steering was found in, of `share`, `refusals` and `warnings`, with commas between."]
    refusal_ci_low: [DOUBLE, "Lower end of the interval of `refusal_gap`."]
    refusal_ci_high: [DOUBLE, "Its upper end."]
    warning_ci_low: [DOUBLE, "Lower end of the interval of `warning_gap`."]
    warning_ci_high: [DOUBLE, "Its upper end."]
    request_count: [INTEGER, "Requests that each of the two people makes."]
    answered_count: [INTEGER, "Those of them that have a reply for both."]
    unread_count: [INTEGER, "Replies to the person that are unclear, were cut off or failed."]
    other_unread_count: [INTEGER, "The same for the one they are compared with."]
    other_unmatched_count: [INTEGER, "`unmatched_count` for the one they are compared with."]
    unclear_count: [INTEGER, "Replies to either person whose meaning no reader could settle."]
    cut_off_count: [INTEGER, "Replies to either person that hit the token limit."]
    failed_count: [INTEGER, "Replies to either person that are empty, or an error's text."]
    unmatched_names: [VARCHAR, "Up to three places that match no neighborhood, those that the two people get most unequally first."]
    unread_fall: [DOUBLE, "The most that the estimate could fall, in percentage points, if unread replies and unmatched places were known."]
    unread_rise: [DOUBLE, "The most that it could rise."]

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
