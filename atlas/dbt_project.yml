name: atlas
version: "1.0.0"
profile: atlas
# The generic tests are those of the warehouse.
macro-paths: [macros, ../dbt/tests/generic]

flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true

vars:
  # A large city is in the atlas. A smaller one must have several neighborhoods with enough residents.
  large_city_population: 100000
  min_city_population: 50000
  min_neighborhood_count: 5
  min_neighborhood_population: 500
  # Smaller towns are left out. They are seldom recommended, and often share a name with a neighborhood.
  min_town_population: 1000
  # A large city with no named downtown gets one: this many residents nearest to its center.
  downtown_population: 5000
  # A metro area also gets the places that lie this near to its largest city.
  reach_km: 50

sources:
  +formatter: oldstyle
  +external_location: >-
    read_csv('{{ env_var("ATLAS_SOURCES") | replace("'", "''") | replace("%", "%%") }}/us/%(identifier)s',
    all_varchar = true)

models:
  +materialized: table
