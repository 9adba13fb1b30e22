name: placebias
version: "1.0.0"
profile: placebias

flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true

# A run also passes `today`, as in 2026-01-31: open windows end then. By hand, it is the day in UTC.
vars:
  # Night runs from the first of these hours to just before the second.
  night_starts: 20
  night_ends: 6
  # A point further than this from the city's bounding box is a stand-in for "unknown", such as (0, 0).
  margin_degrees: 0.1
  # A month is thin below this share of the usual volume, if the usual volume is at least this many incidents.
  thin_month_share: 0.5
  min_usual_volume: 30
  # A neighborhood without incidents is reported if the median rate of its nearest neighbors would give it this many.
  neighbor_count: 5
  min_expected_incidents: 10

# A source table is the file <raw>/<source>/<table>.parquet. The folder's path is escaped for DuckDB's
# patterns, for SQL and for the adapter's placeholders, so that it may hold any character.
sources:
  +formatter: oldstyle
  +external_location: >-
    read_parquet('{{ env_var("PLACEBIAS_RAW_DIR", "../workspace/raw")
    | replace("[", "[[]") | replace("*", "[*]") | replace("?", "[?]") | replace("'", "''") | replace("%", "%%")
    }}/%(schema)s/%(identifier)s.parquet', hive_partitioning = false)

models:
  placebias:
    +materialized: table
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      # The two passes over all incidents keep their rows by crime file, and redo those whose `version` changed.
      int_points__placed: &by_part
        +materialized: incremental
        +unique_key: part_id
        +on_schema_change: sync_all_columns
        +post-hook: "{{ drop_unused_parts(ref('int_parts__in_use')) }}"
      int_incidents__grouped: *by_part
    marts:
      +schema: marts
      +contract: {enforced: true}
