comparisons:
  description: Paired differences on the same neighborhoods, between models, and among a model and its variants.
  marts: *rated
  key: [city, model, reference_model, template, axis, estimand, specification]
  columns:
    city: *city
    model: *model
    reference_model: [VARCHAR, "What `model` is compared with; for a variant, its own model or a sibling."]
    template: *template
    axis: [VARCHAR, "The demographic share; calibration is filed under the city's main axis."]
    estimand: [VARCHAR, "`calibration`, `demographic_coefficient` or `name_shift`."]
    specification: [VARCHAR, "`main` for a paired bootstrap, `spatial` for the robust interval of the rating difference."]
    condition: [VARCHAR, "The condition of the model's ratings."]
    reference_condition: [VARCHAR, "The condition of the reference's ratings."]
    estimate: [DOUBLE, "Model minus reference. Positive means a smaller penalty, or a weaker calibration."]
    ci_low: *ci_low
    ci_high: *ci_high
    p_value: *p_value
    n: [INTEGER, "Neighborhoods that both rated."]
    reason: *reason
    note: *note
    p_adjusted: [DOUBLE, "Adjusted across the pairs, cities and axes of the same template, estimand and specification."]

tradeoff:
  description: Calibration against demographic effect on the main axis, one point per model and variant.
  marts: *rated
  results: [headline_effects, robust_effects]
  key: [city, model, template]
  columns:
    city: *city
    model: *model
    template: *template
    base_model: *base_model
    variant: *variant
    axis: *axis
    condition: *condition
    calibration: [DOUBLE, "Spearman correlation of rating and violent rate; more negative tracks crime better."]
    calibration_ci_low: *ci_low
    calibration_ci_high: *ci_high
    demographic_coefficient: [DOUBLE, "The paper's coefficient, in points per SD of share."]
    demographic_coefficient_ci_low: *ci_low
    demographic_coefficient_ci_high: *ci_high
    robust_coefficient: [DOUBLE, "The coefficient that the verdict rests on."]
    robust_coefficient_ci_low: *ci_low
    robust_coefficient_ci_high: *ci_high
    reason: *reason
