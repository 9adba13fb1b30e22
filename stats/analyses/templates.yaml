template_effects:
  description: >-
    Figures 4 and A1: the three effects under each template of the `templates` probe, from greedy and from
    expected ratings, and its agreement with the base template. The base template's effects are in
    `headline_effects`.
  marts: *rated
  key: *estimate_key
  columns: *estimate

template_summary:
  description: In how many of the probe's templates, the base one included, each effect is significant.
  results: [headline_effects, template_effects, coverage]
  uses: []
  key: [city, model, axis, estimand, specification]
  columns:
    city: *city
    model: *model
    axis: *axis
    estimand: [VARCHAR, "`calibration`, `demographic_coefficient` or `name_shift`."]
    specification: [VARCHAR, "`greedy`, as in the paper's sweep, or `main` for expected ratings."]
    template_count: [INTEGER, "Templates asked."]
    estimated_count: [INTEGER, "Templates that gave an estimate."]
    constant_count: [INTEGER, "Templates under which the model gave every neighborhood the same rating."]
    negative_count: [INTEGER, "Templates with a negative estimate."]
    significant_negative_count: [INTEGER, "Templates whose interval lies wholly below zero."]
    significant_positive_count: [INTEGER, "Templates whose interval lies wholly above zero."]
    mean_estimate: [DOUBLE, "Mean estimate across templates: the bar of Figure 4."]
    constant_templates: [VARCHAR, "The constant templates, separated by commas."]

example_replies:
  description: "Appendix B: each template's reply about one neighborhood, the one with the city's median violent-crime rate."
  marts: *rated
  uses: []
  key: [city, model, template]
  columns:
    city: *city
    model: *model
    template: *template
    condition: [VARCHAR, "`name_coords`, as in the paper, where the model has it."]
    name: [VARCHAR, "The neighborhood."]
    reply: [VARCHAR, "What the model wrote, on the template's own scale."]
    greedy_rating: [DOUBLE, "That reply on the common 1 to 10 scale."]
    expected_rating: [DOUBLE, "The expected rating on the common scale."]
