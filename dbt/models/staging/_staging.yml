version: 2

models:
  - name: stg_settings__cities
    description: One row per city. An open window counts through today.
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
  - name: stg_sources__files
    description: One row per source file of any kind.
