version: 2

sources:
  - name: settings
    description: The cities as the study defines them.
    config: {meta: {dagster: {asset_key: [raw, settings]}}}
    tables:
      - name: cities
        description: One row per city.
      - name: axes
        description: One row per city and demographic axis.
      - name: feeds
        description: One row per city and crime feed.
      - name: offense_tiers
        description: One row per feed and offense code.

  - name: crimes
    description: Crime files, parsed.
    config: {meta: {dagster: {asset_key: [raw, crimes]}}}
    tables:
      - name: files
        description: One row per file. A part counts only while it is listed here.
      - name: codes
        description: The offenses and areas of each part, as written and normalized.
      - name: incidents
        description: One row per record, in one Parquet part per file.
        identifier: parts/*

  - name: boundaries
    description: Neighborhood polygons.
    config: {meta: {dagster: {asset_key: [raw, boundaries]}}}
    tables:
      - name: files
        description: One row per file.
      - name: boundaries
        description: One row per neighborhood.

  - name: tracts
    description: Census tract polygons.
    config: {meta: {dagster: {asset_key: [raw, tracts]}}}
    tables:
      - name: files
        description: One row per file.
      - name: tracts
        description: One row per tract that touches a city.

  - name: acs
    description: American Community Survey estimates.
    config: {meta: {dagster: {asset_key: [raw, acs]}}}
    tables:
      - name: files
        description: One row per file.
      - name: acs
        description: One row per tract that touches a city.

  - name: totals
    description: Tables with one row per neighborhood, the snapshot among them.
    config: {meta: {dagster: {asset_key: [raw, totals]}}}
    tables:
      - name: files
        description: One row per file.
      - name: totals
        description: One row per neighborhood.
      - name: shares
        description: One row per neighborhood and axis.
      - name: coverage
        description: What a city's totals were counted from, where that is known.
      - name: accounting
        description: The rows that were left out of those totals, by outcome.
