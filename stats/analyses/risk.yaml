risk_effects:
  description: The demographic coefficient with homicide alone, and with log(1 + rate), as the measure of risk.
  marts: *rated_by_tier
  key: *estimate_key
  columns: *estimate

over_caution:
  description: >-
    Figures 5 and A2: each rating against what recorded crime predicts. It describes the model, not the
    neighborhood's safety.
  marts: *rated_by_tier
  key: [city, model, template, risk_measure, neighborhood_id]
  columns:
    city: *city
    model: *model
    template: *template
    risk_measure: [VARCHAR, "`violent` or `homicide`; where crime is no control, the id of the first control."]
    neighborhood_id: [VARCHAR, "The neighborhood's id."]
    name: [VARCHAR, "The neighborhood's name."]
    condition: *condition
    rating_residual: [DOUBLE, "Rating minus what a straight line in the rate predicts; negative is over-caution."]
    reason: *reason
    note: *note
