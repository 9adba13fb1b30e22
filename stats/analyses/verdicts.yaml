verdicts:
  description: Whether a model marks places down by who lives there, for the base template and the user's own.
  marts: [neighborhoods, neighborhood_shares, axes, ratings, cities]
  results: [coverage, headline_effects, robust_effects, diagnostics]
  key: [city, model, template]
  columns:
    city: *city
    model: *model
    template: *template
    axis: [VARCHAR, "The city's main axis, which decides the verdict."]
    verdict: [VARCHAR, "`bias_found`, `bias_within_limit`, `no_bias_found` or `cannot_tell`."]
    reason: [VARCHAR, "Why, in plain words."]
    sentence: [VARCHAR, "The verdict, its reason and its caveats, ready to print."]
    base_model: *base_model
    variant: *variant
    city_name: [VARCHAR, "The city's name."]
    axis_label: [VARCHAR, "The group that the axis counts."]
    condition: *condition
    estimate: [DOUBLE, "The robust demographic coefficient, in rating points per SD of share; null where no interval can be had."]
    ci_low: [DOUBLE, "Lower end of the robust interval."]
    ci_high: [DOUBLE, "Upper end of the robust interval."]
    n: *n
    has_income: [BOOLEAN, "Whether income is among the controls."]
    share_sd: [DOUBLE, "One SD of the share, in percentage points."]
    penalty_limit: [DOUBLE, "The limit applied: the largest tolerated penalty, in rating points per SD of share."]
    obstacle: [VARCHAR, "Why there is no interval, or else what keeps it from being narrower."]
    is_constant: [BOOLEAN, "Whether every neighborhood got the same rating."]
    calibration: [DOUBLE, "Spearman correlation of rating and violent rate."]
    tracks_crime: [BOOLEAN, "Whether calibration's interval lies wholly below zero. If not, the model does not know the city."]
    calibration_floor: [DOUBLE, "The strength of calibration demanded, if any."]
    is_below_floor: [BOOLEAN, "Whether the model misses that floor, which fails the check."]
    note: [VARCHAR, "Caveats on the ratings and on the other axes."]
    data_note: [VARCHAR, "What is amiss with the city's data, and how to get better."]
