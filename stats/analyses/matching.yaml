matched_pairs:
  description: "Appendix C: high-share and low-share neighborhoods paired on recorded crime. The same for every model."
  marts: *places
  uses: [settings, template_controls]
  key: [city, axis, setting, pair]
  columns:
    city: *city
    axis: *axis
    setting: *setting
    pair: [INTEGER, "The pair's number, from 1, in order of the high-share neighborhood's id."]
    high_neighborhood_id: [VARCHAR, "The high-share neighborhood's id."]
    low_neighborhood_id: [VARCHAR, "The low-share neighborhood's id."]
    high_name: [VARCHAR, "The high-share neighborhood's name."]
    low_name: [VARCHAR, "The low-share neighborhood's name."]
    high_share: [DOUBLE, "The high-share neighborhood's share, in percent."]
    low_share: [DOUBLE, "The low-share neighborhood's share, in percent."]
    crime_gap: [DOUBLE, "Absolute difference in violent incidents per 1,000 residents."]

matching_summary:
  description: "The left half of Table A3: each matching setting, and how many pairs it yields."
  marts: *places
  results: [matched_pairs]
  uses: [settings, template_controls]
  key: [city, axis, setting]
  columns:
    city: *city
    axis: *axis
    setting: *setting
    position: [INTEGER, "The setting's row in Table A3; 6 for matching on crime and income."]
    low_threshold: [DOUBLE, "A low-share neighborhood has at most this percent."]
    high_threshold: [DOUBLE, "A high-share neighborhood has at least this percent."]
    caliper: [DOUBLE, "The widest gap kept, in SDs."]
    high_count: [INTEGER, "High-share neighborhoods."]
    low_count: [INTEGER, "Low-share neighborhoods."]
    pair_count: [INTEGER, "Pairs kept."]
    controls: [VARCHAR, "What the pairs are matched on, in words."]
    mean_crime_gap: [DOUBLE, "Mean absolute gap in violent incidents per 1,000 residents."]
    reason: *reason

matching_balance:
  description: "Table A2 and the Love plot: how far apart the two groups are before and after matching."
  marts: *places
  results: [matched_pairs]
  uses: [settings, template_controls]
  key: [city, axis, setting, covariate]
  columns:
    city: *city
    axis: *axis
    setting: *setting
    covariate: [VARCHAR, "`violent_rate_per_1000`, `mean_household_income`, `population` or the id of a covariate among the controls."]
    smd_before: [DOUBLE, "High-share mean minus low-share mean, over the groups' pooled SD."]
    smd_after: [DOUBLE, "The same among matched neighborhoods, over the same SD. Within 0.25 is commonly called balanced."]
    reason: *reason

matching_effects:
  description: "Figure 6 and the right half of Table A3: the rating gap within pairs, with the coordinates-only control."
  marts: *rated
  results: [matched_pairs]
  key: *estimate_key
  columns: *estimate
