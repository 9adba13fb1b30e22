version: 2

unit_tests:
  - name: the_latest_revision_of_an_id_stays_and_so_do_rows_without_one
    model: int_incidents__duplicated
    given:
      - input: ref('int_parts__in_use')
        rows:
          - {part_id: 1, feed_key: 1, file_rank: 1}
          - {part_id: 2, feed_key: 1, file_rank: 2}
          - {part_id: 3, feed_key: 2, file_rank: 3}
      - input: ref('int_ids__repeated')
        rows: [{id_hash: 1}, {id_hash: 2}]
      - input: ref('stg_crimes__incidents')
        rows:
          - {part_id: 1, row_index: 0, row_id: revised, id_hash: 1, updated_at: "2023-02-01"}
          - {part_id: 2, row_index: 0, row_id: revised, id_hash: 1, updated_at: "2023-01-01"}
          - {part_id: 3, row_index: 0, row_id: revised, id_hash: 1}
          - {part_id: 1, row_index: 1, row_id: tied, id_hash: 2}
          - {part_id: 2, row_index: 1, row_id: tied, id_hash: 2}
          - {part_id: 1, row_index: 4, row_id: only_the_same_hash, id_hash: 2}
          - {part_id: 1, row_index: 2}
          - {part_id: 1, row_index: 3}
    expect:
      rows:
        - {part_id: 2, row_index: 0}
        - {part_id: 1, row_index: 1}

  - name: a_tract_without_income_is_left_out_of_the_mean
    model: int_neighborhoods__populated
    given:
      - input: ref('stg_settings__cities')
        rows: [{city: a, min_population: 500}]
      - input: ref('stg_boundaries__polygons')
        rows: [{city: a, neighborhood_id: homes}, {city: a, neighborhood_id: park}]
      - input: ref('int_tracts__placed')
        rows: [{city: a, tract_id: "1", neighborhood_id: homes}, {city: a, tract_id: "2", neighborhood_id: homes}]
      - input: ref('stg_census__estimates')
        rows:
          - {city: a, tract_id: "1", population: 250, households: 100, aggregate_income: 5000000}
          - {city: a, tract_id: "2", population: 250, households: 100}
      - input: ref('stg_totals__neighborhoods')
        rows: []
      - input: ref('stg_totals__shares')
        rows: []
    expect:
      rows:
        - {neighborhood_id: homes, mean_household_income: 50000, is_kept: true}
        - {neighborhood_id: park, mean_household_income: null, is_kept: false}

  - name: a_month_is_thin_by_its_days_in_the_window_and_a_long_gap_is_not
    model: int_months__measured
    given:
      - input: ref('stg_settings__cities')
        rows: [{city: a, window_start: "2023-01-01", counted_through: "2023-09-03", is_open: false}]
      - input: ref('int_incidents__tallied')
        rows:
          - {city: a, outcome: counted, month: "2023-01-01", incident_count: 100}
          - {city: a, outcome: counted, month: "2023-02-01", incident_count: 100}
          - {city: a, outcome: counted, month: "2023-04-01", incident_count: 100}
          - {city: a, outcome: counted, month: "2023-05-01", incident_count: 20}
          - {city: a, outcome: counted, month: "2023-08-01", incident_count: 60}
          - {city: a, outcome: counted, month: "2023-09-01", incident_count: 10}
    expect:
      rows:
        - {month: "2023-01-01", is_thin: false}
        - {month: "2023-02-01", is_thin: false}
        - {month: "2023-03-01", is_thin: true}
        - {month: "2023-04-01", is_thin: false}
        - {month: "2023-05-01", is_thin: true}
        - {month: "2023-06-01", is_thin: false}
        - {month: "2023-07-01", is_thin: false}
        - {month: "2023-08-01", is_thin: false}
        - {month: "2023-09-01", is_thin: false}
