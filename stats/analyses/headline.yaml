headline_effects:
  description: >-
    Tables 1 to 3, for the base template and the user's own: SD by condition, calibration, the demographic
    coefficient, the name shift, and what they come to in rating points.
  marts: *rated
  key: *estimate_key
  columns: *estimate
