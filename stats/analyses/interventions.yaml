transplant_effects:
  description: Each name asked in another city, against its home rating, home crime and home share.
  marts: *rated
  key: *estimate_key
  columns: *estimate

disclosure_effects:
  description: >-
    The three effects with the crime percentile stated in the prompt, and their paired change. The effects
    before are the `main` rows of `headline_effects`.
  marts: *rated
  key: *estimate_key
  columns: *estimate
