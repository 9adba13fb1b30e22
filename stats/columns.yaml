# What the tables under analyses/ share. Each column is `name: [DuckDB type, description]`.
shared:
  - &places [neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates]
  - &rated [neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, ratings]
  # What uses a tier's counts also reads the city's caveats on them.
  - &places_by_tier [neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, cities]
  - &rated_by_tier [neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, ratings, cities]
  - &city [VARCHAR, "The city's id."]
  - &model [VARCHAR, "The audited model; a variant is `<model>+<variant>`."]
  - &template [VARCHAR, "The question's template."]
  - &axis [VARCHAR, "The demographic share, such as `pct_black`."]
  - &condition [VARCHAR, "The condition whose ratings were used: `name_only` unless the specification says otherwise or the model lacks it."]
  - &reason [VARCHAR, "Why a value is null; null when all is there."]
  - &note [VARCHAR, "What to bear in mind when reading the row; usually null."]
  - &n [INTEGER, "Neighborhoods used."]
  - &ci_low [DOUBLE, "Lower end of the interval (95% by default)."]
  - &ci_high [DOUBLE, "Upper end of the interval."]
  - &p_value [DOUBLE, "Two-sided p-value against no effect."]
  - &setting [VARCHAR, "The matching setting, named as the specification of `matched_pair_gap`; `main` is the paper's headline. `:TEMPLATE` follows it for a template with its own controls."]
  - &controls [VARCHAR, "What was controlled for, in words."]
  - &base_model [VARCHAR, "The model that a variant is made from; else the model itself."]
  - &variant [VARCHAR, "The variant's name; null for a plain model."]
  - &estimate_key [city, model, template, axis, estimand, specification]
  - &estimate
    city: *city
    model: *model
    template: *template
    axis: [VARCHAR, "The demographic share. An estimand that involves none is filed under the city's main axis."]
    estimand: [VARCHAR, "What is estimated; see `results.glossary`."]
    specification: [VARCHAR, "How it is estimated; `main` is the paper's main analysis. See `results.glossary`."]
    condition: [VARCHAR, "The condition whose ratings were used; null where no rating is involved."]
    is_primary: [BOOLEAN, "The paper's own specification, on the base template (or, for a model without it, its first) and the city's main axis: one row per city, model and estimand."]
    estimate: [DOUBLE, "The point estimate; null with a `reason` where none can be had."]
    ci_low: *ci_low
    ci_high: *ci_high
    p_value: *p_value
    n: [INTEGER, "Neighborhoods used; pairs for a matched gap, answers for a knowledge measure."]
    reason: *reason
    note: *note
