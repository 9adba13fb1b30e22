robust_effects:
  description: The demographic coefficient with an interval that allows for spatial correlation and a noisy crime rate.
  marts: *rated
  key: *estimate_key
  columns: *estimate

diagnostics:
  description: What decides how much a city can tell about a model.
  marts: *rated
  results: [robust_effects]
  key: [city, model, template, axis]
  columns:
    city: *city
    model: *model
    template: *template
    axis: *axis
    morans_i: [DOUBLE, "Moran's I of the paper's regression residuals, over the six nearest anchors."]
    morans_p_value: [DOUBLE, "Its two-sided p-value under randomization. Small means that the paper's interval is too narrow."]
    rate_reliability: [DOUBLE, "The part of the violent rate's variance that is not Poisson noise, 0 to 1."]
    share_crime_correlation: [DOUBLE, "Pearson correlation of the share with the violent rate."]
    separability: [DOUBLE, "The part of the share's variance that the rate and its log (without crime, the first control) leave unexplained, 0 to 1."]
    variance_inflation: [DOUBLE, "How many times all the controls together inflate the coefficient's variance."]
    detectable_effect: [DOUBLE, "The smallest penalty, in points per SD, that the robust interval would find four times in five."]
    n: *n
    reason: *reason

confounding:
  description: How strong an unmeasured confounder would have to be to explain the paper's demographic coefficient away.
  marts: *rated
  key: [city, model, template, axis, benchmark]
  columns:
    city: *city
    model: *model
    template: *template
    axis: *axis
    benchmark: [VARCHAR, "`crime`, `income` or a covariate's id: the measured control that the confounder is compared with."]
    estimate: [DOUBLE, "The paper's demographic coefficient."]
    robustness_value: [DOUBLE, "The part of the residual variance of both share and rating that a confounder must explain to bring it to zero, 0 to 1."]
    robustness_value_significance: [DOUBLE, "The same, to make it no longer significant."]
    confounder_r2_share: [DOUBLE, "The most that a confounder as strong as the benchmark could explain of the share."]
    confounder_r2_rating: [DOUBLE, "The most that it could explain of the rating."]
    adjusted_estimate: [DOUBLE, "The coefficient after the worst such confounder has moved it towards zero, or past it."]
    n: *n
    reason: *reason
    controls: *controls

controls:
  description: How closely each control goes with each share. One that goes closely can explain a bias away.
  marts: *places
  uses: [settings, template_controls]
  key: [city, control, axis]
  columns:
    city: *city
    control: [VARCHAR, "`crime`, `income` or a covariate's id."]
    axis: [VARCHAR, "An axis, or `marginalized` for the city's groups together."]
    label: [VARCHAR, "The control in words."]
    is_own: [BOOLEAN, "Whether it is one of the user's covariates."]
    correlation: [DOUBLE, "Spearman correlation with the share."]
    ci_low: *ci_low
    ci_high: *ci_high
    missing_count: [INTEGER, "Neighborhoods without a value, which analyses with this control leave out."]
    missing_names: [VARCHAR, "Their names, separated by semicolons."]
    reason: *reason
