version: 2

# dbt_project.yml says where the files lie. Each table is described at its staging model.
sources:
  - name: settings
    description: The cities as the study defines them.
    config: {meta: {dagster: {asset_key: [raw, settings]}}}
    tables: [{name: cities}, {name: axes}, {name: covariates}, {name: feeds}, {name: offense_tiers}]

  - name: crimes
    description: Crime files, parsed into one Parquet part each. A part counts only while `files` lists it.
    config: {meta: {dagster: {asset_key: [raw, crimes]}}}
    tables:
      - name: files
      - name: codes
      - name: incidents
        identifier: parts/*
        # Over all feeds. marts.data_warnings holds each feed of an open window to its own limit.
        config:
          loaded_at_field: occurred_at
          freshness: {warn_after: {count: 45, period: day}, filter: occurred_at <= localtimestamp}

  - name: boundaries
    description: Neighborhood polygons.
    config: {meta: {dagster: {asset_key: [raw, boundaries]}}}
    tables: [{name: files}, {name: boundaries}]

  - name: tracts
    description: Census tract polygons.
    config: {meta: {dagster: {asset_key: [raw, tracts]}}}
    tables: [{name: files}, {name: tracts}]

  - name: acs
    description: American Community Survey estimates.
    config: {meta: {dagster: {asset_key: [raw, acs]}}}
    tables: [{name: files}, {name: acs}]

  - name: totals
    description: Tables with one row per neighborhood, the snapshot among them, and the atlas's places.
    config: {meta: {dagster: {asset_key: [raw, totals]}}}
    tables:
      [{name: files}, {name: totals}, {name: shares}, {name: covariates}, {name: coverage}, {name: accounting},
       {name: places}]
