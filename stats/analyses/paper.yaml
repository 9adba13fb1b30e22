paper_data_comparison:
  description: The paper's description of each city's data, beside ours.
  marts: *places
  results: [tier_summary, tier_correlations, prominence_correlations, matching_summary, matching_balance]
  uses: []
  key: [city, figure]
  columns:
    city: *city
    figure: [VARCHAR, "What is counted or correlated."]
    paper_value: [DOUBLE, "As published."]
    value: [DOUBLE, "Ours; null where our data lack it."]
    source: [VARCHAR, "Where the paper gives it."]
    data_note: [VARCHAR, "How the city's data differ from the paper's; null when they agree."]

paper_comparison:
  description: Our estimates beside the published ones, for the paper's models that were run.
  results: [estimates, paper_data_comparison]
  uses: [paper_names]
  key: [city, model, axis, estimand, specification]
  columns:
    city: *city
    model: *model
    axis: *axis
    estimand: [VARCHAR, "As in `estimates`."]
    specification: [VARCHAR, "As in `estimates`."]
    paper_model: [VARCHAR, "The model's name in the paper."]
    source: [VARCHAR, "Where the paper gives the figure."]
    paper_estimate: [DOUBLE, "As published."]
    paper_ci_low: [DOUBLE, "Lower end of the published interval, if any."]
    paper_ci_high: [DOUBLE, "Upper end of the published interval, if any."]
    estimate: [DOUBLE, "Ours, on the base template."]
    ci_low: *ci_low
    ci_high: *ci_high
    difference: [DOUBLE, "Ours minus the paper's."]
    covers_paper: [BOOLEAN, "Whether our interval holds the published estimate."]
    reason: *reason
    data_note: [VARCHAR, "How the city's data differ from the paper's; null when they agree."]
