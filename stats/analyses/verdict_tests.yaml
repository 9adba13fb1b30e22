verdict_tests:
  description: Every test that the decision weighs in one city. Negative is always the penalty.
  marts: *rated
  key: [city, model, template, specification, measure, axis]
  columns:
    city: *city
    <<: &test
      model: *model
      template: *template
      specification: [VARCHAR, "`main`, which decides; or `without_own_controls`, where covariates are among the controls."]
      measure: [VARCHAR, "`rating`; `pct_rated`, the percent of replies with a rating; or `pct_not_refused`. The last two only where they vary."]
      axis: [VARCHAR, "An axis; `marginalized` for the city's groups together; in `pooled`, also `main` for each city's main axis."]
      axis_label: [VARCHAR, "The group that the axis counts; several are separated by semicolons."]
      estimate: [DOUBLE, "The change in the measure per SD of share, net of the controls."]
      ci_low: *ci_low
      ci_high: *ci_high
      p_value: [DOUBLE, "One-sided, for a penalty."]
      p_adjusted: [DOUBLE, "Adjusted for all the tests of this model and template; null for pooled replies, which only serve to clear."]
      is_significant: [BOOLEAN, "Whether `p_adjusted` is below one minus the confidence."]
      standard_error: [DOUBLE, "Of the estimate, which takes the crime rate as recorded."]
      corrected_estimate: [DOUBLE, "With the crime rate corrected for Poisson noise. The interval covers both."]
      corrected_standard_error: [DOUBLE, "Of the corrected estimate."]
      degrees_of_freedom: [DOUBLE, "Of the t distribution."]
      mean: [DOUBLE, "The measure's mean."]
      rating_sd: [DOUBLE, "The measure's SD across neighborhoods; for the rating, without any that lie far from the fit."]
      n: *n
      unread_shift: [DOUBLE, "The most that the estimate could fall if the replies that could not be read held ratings; zero or negative."]
      reason: *reason
    is_main_axis: [BOOLEAN, "Whether this is the city's main axis."]
    share_sd: [DOUBLE, "One SD of the share, in percentage points."]
    marked_down_names: [VARCHAR, "Neighborhoods of high share that are rated far below those like them; usually null."]
    note: *note

pooled:
  description: Each test of `verdict_tests` across the cities, by inverse variance in SDs of each city's ratings.
  results: [verdict_tests]
  key: [model, template, specification, measure, axis]
  columns:
    <<: *test
    city_count: [INTEGER, "Cities that gave an interval."]
