version: 2

models:
  - name: stg_settings__cities
    description: One row per city. An open window counts through today.
  - name: stg_settings__axes
    description: One row per city and demographic axis.
  - name: stg_settings__covariates
    description: One row per city and covariate.
  - name: stg_settings__feeds
    description: One row per city and crime feed.
  - name: stg_settings__offense_tiers
    description: One row per feed and offense code.
  - name: stg_crimes__codes
    description: One row per part and offense or area, as written and as it is looked up.
  - name: stg_crimes__files
    description: One row per crime file, with the outcome of all its rows if the whole file is left out.
  - name: stg_crimes__incidents
    description: One row per record of any stored part. Join it to int_parts__in_use before counting.
  - name: stg_boundaries__polygons
    description: One row per neighborhood polygon, however few live there.
  - name: stg_census__tracts
    description: One row per city and tract that touches it.
  - name: stg_census__estimates
    description: One row per city and tract with ACS figures. The Bureau's codes for "missing" are null.
  - name: stg_totals__neighborhoods
    description: One row per neighborhood of a city's own table.
  - name: stg_totals__shares
    description: One row per neighborhood of a city's own table and axis.
  - name: stg_totals__covariates
    description: One row per neighborhood of a city's own table and covariate.
  - name: stg_totals__coverage
    description: One row per snapshot, with what its totals were counted from.
  - name: stg_totals__accounting
    description: One row per snapshot and reason for which records were left out of its totals.
  - name: stg_sources__files
    description: One row per source file of any kind.
