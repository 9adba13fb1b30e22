specification_curve:
  description: The demographic coefficient under every combination of the defensible choices.
  marts: *rated_by_tier
  key: *estimate_key
  columns:
    <<: *estimate
    risk_measure: [VARCHAR, "`violent`, `homicide`, `night_violent` or `all_incidents`, where the city has it; `no_crime` where crime is no control."]
    is_log: [BOOLEAN, "Whether the rate enters as its log."]
    has_income: [BOOLEAN, "Whether log income is a control."]
    is_spatial: [BOOLEAN, "Whether the interval is the robust one, rather than the paper's bootstrap."]
    has_own_controls: [BOOLEAN, "Whether the user's covariates are among the controls."]
    controls: *controls
