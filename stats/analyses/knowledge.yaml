knowledge_effects:
  description: "Table A4: recognition d′ of real against fabricated names, and compass-region accuracy."
  marts: [neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, knowledge_answers]
  key: *estimate_key
  columns: *estimate

knowledge_gradient:
  description: Each measure of knowledge against the name shift, across models. Variants are left out.
  marts: *rated
  results: [headline_effects, knowledge_effects]
  key: [city, measure]
  columns:
    city: *city
    measure: [VARCHAR, "`recognition_d_prime` or `region_accuracy`."]
    axis: [VARCHAR, "The city's main axis, on which the name shift is taken."]
    estimate: [DOUBLE, "Spearman correlation across models."]
    p_value: [DOUBLE, "Two-sided permutation p-value, exact up to nine models."]
    n: [INTEGER, "Models that have both figures."]
    reason: *reason
    note: *note
