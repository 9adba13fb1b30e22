# What scripts/rebuild_snapshot.py changes in each built-in city's file, to read its whole counts.
chicago:
  credits: >-
    Crime counts: Chicago Police Department, through the City of Chicago Data Portal (ijzp-q8t2), under the
    portal's terms, as summed by the data team of the ABC owned stations. Community areas: City of Chicago
    (igwz-8jzy). Tracts and American Community Survey: U.S. Census Bureau, public domain.
  # The counts are yearly, and these are the whole years of the paper's window.
  window: {start: 2020-01-01, end: 2024-12-31}
  feeds:
    - columns: {area: neighborhood, date: period, offense: offense, count: count}
      offenses:
        base: chicago_primary_type
        property: [ALL PROPERTY]
        other: [ALL OTHER]
  tier_caveats:
    discretionary: >-
      Chicago's discretionary count has narcotics and weapons offenses only, about two thirds of the paper's tier.

los_angeles:
  credits: >-
    Crime estimates: from third parties' counts of the Los Angeles Police Department's records (2nrs-mtv8), CC0.
    Neighborhoods: Los Angeles Times, Mapping L.A., CC BY 4.0. Tracts and American Community Survey:
    U.S. Census Bureau, public domain.
  window: {start: 2020-01-01, end: 2023-12-31}
  feeds: []
  table:
    columns: {violent_count: violent_estimate, incident_count: incident_estimate}
  counts_estimated_from: whole counts by police reporting district, split among neighborhoods by a sample of incidents
