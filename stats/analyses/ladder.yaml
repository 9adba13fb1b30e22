tier_summary:
  description: The enforcement tiers of each city, and whether each has enough incidents to tell anything.
  marts: *places_by_tier
  uses: []
  key: [city, tier]
  columns:
    city: *city
    tier: [VARCHAR, "`homicide`, `other_violent`, `property`, `discretionary`, or `violent` for the first two together."]
    rung: [INTEGER, "1 (least shaped by where officers are sent) to 4; null for `violent`."]
    incident_count: [BIGINT, "Incidents in the kept neighborhoods; null where the city has no such tier."]
    pct_of_tiered: [DOUBLE, "Percent of the incidents in the four rungs."]
    reliability: [DOUBLE, "The part of the rate's variance across neighborhoods that is not Poisson noise, 0 to 1."]
    is_too_few: [BOOLEAN, "Under one incident per neighborhood, or reliability under 0.5."]
    note: *note

tier_correlations:
  description: "Appendix D: each tier's rate against each share and each other tier. Pearson, as in the paper."
  marts: *places_by_tier
  key: [city, tier, against]
  columns:
    city: *city
    tier: [VARCHAR, "A tier of `tier_summary`."]
    against: [VARCHAR, "An axis or another tier."]
    is_axis: [BOOLEAN, "Whether `against` is an axis."]
    estimate: [DOUBLE, "Pearson correlation."]
    ci_low: *ci_low
    ci_high: *ci_high
    p_value: *p_value
    n: *n
    reason: *reason
    note: *note

ladder_effects:
  description: "Table A5 and Appendix D: calibration per tier, each rung net of homicide and the reverse, and added R²."
  marts: *rated_by_tier
  key: *estimate_key
  columns: *estimate
