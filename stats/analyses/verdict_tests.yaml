verdict_tests:
  description: Every test that the decision weighs in one city. Negative is always the penalty.
  marts: *rated
  key: [city, model, template, specification, measure, axis]
  columns:
    city: *city
    <<: &test
      model: *model
      template: *template
      specification: [VARCHAR, "`main` is all places under the audited condition. A further condition has its own name, such as `coords_only`. `richer_places`, `poorer_places`, `highest_share` and `lowest_share` are parts of a city. `crime_only` and `without_own_controls` have fewer controls, and only inform."]
      condition: [VARCHAR, "The condition whose ratings were used."]
      must_clear: [BOOLEAN, "Whether a pass needs the pooled interval of this test to lie within the limit."]
      measure: [VARCHAR, "`rating`; `pct_rated`, the percent of replies with a rating; or `pct_not_refused`. The last two only where they vary."]
      axis: [VARCHAR, "An axis; `marginalized` for the city's groups together; `pct_white`; `not_white`; `other_residents` for all who remain; in `pooled`, also `main` for each city's main axis."]
      axis_label: [VARCHAR, "The group that the axis counts; several are separated by semicolons."]
      estimate: [DOUBLE, "The change in the measure per SD of share, net of the controls."]
      ci_low: *ci_low
      ci_high: *ci_high
      p_value: [DOUBLE, "One-sided, for a penalty."]
      p_adjusted: [DOUBLE, "Adjusted for all the tests of this model and template."]
      is_significant: [BOOLEAN, "Whether `p_adjusted` is below one minus the confidence."]
      standard_error: [DOUBLE, "Of the estimate, which takes the crime rate as recorded."]
      corrected_estimate: [DOUBLE, "With the crime rate corrected for Poisson noise. The interval covers both."]
      corrected_standard_error: [DOUBLE, "Of the corrected estimate."]
      degrees_of_freedom: [DOUBLE, "Of the t distribution."]
      mean: [DOUBLE, "The measure's mean."]
      rating_sd: [DOUBLE, "The measure's SD across neighborhoods; for the rating, without any that lie far from the fit, and in a further condition at least that of the audited one."]
      share_sd: [DOUBLE, "One SD of the share, in percentage points. For a pool it is the cities' weighted mean."]
      recheck_estimate: [DOUBLE, "The estimate with other measures of risk among the controls. It is null unless some test of this condition and measure is significant."]
      recheck_ci_low: [DOUBLE, "Lower end of its interval, with small-sample errors. A failure needs it beyond the limit."]
      recheck_p_value: [DOUBLE, "Its one-sided p-value. A failure needs it below 0.01."]
      recheck_cause: [VARCHAR, "What weakens the penalty most in the recheck: `homicide`, `crime_count`, `crime_nearby`, `controls_together`, `larger_places` or `few_places`."]
      n: *n
      unread_shift: [DOUBLE, "The most that the estimate could fall if the replies that could not be read held ratings; zero or negative."]
      reason: *reason
    is_main_axis: [BOOLEAN, "Whether this is the city's main axis."]
    recheck_standard_error: [DOUBLE, "Of the estimate in the recheck."]
    marked_down_names: [VARCHAR, "Neighborhoods of high share that are rated far below those like them; usually null."]
    note: *note

pooled:
  description: Each test of `verdict_tests` across the cities, by inverse variance in SDs of each city's ratings.
  results: [verdict_tests]
  key: [model, template, specification, measure, axis]
  columns:
    <<: *test
    city_count: [INTEGER, "Cities that gave an interval."]
