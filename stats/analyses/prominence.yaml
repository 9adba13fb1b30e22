prominence_correlations:
  description: Each proxy for how widely a name is known, against each share.
  marts: [neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, prominence]
  uses: []
  key: [city, axis, proxy]
  columns:
    city: *city
    axis: *axis
    proxy: [VARCHAR, "`pageviews` or `corpus_count`."]
    estimate: [DOUBLE, "Pearson correlation of log(1 + proxy) with the share."]
    ci_low: *ci_low
    ci_high: *ci_high
    p_value: *p_value
    n: *n
    missing_count: [INTEGER, "Names that were not found; they are left out, never taken as zero."]
    reason: *reason
    note: *note

prominence_effects:
  description: The name-effect regression with neither proxy for prominence, with each and with both, on the same names.
  marts: [neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, ratings, prominence]
  key: *estimate_key
  columns: *estimate
