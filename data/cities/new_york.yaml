format_version: 1
id: new_york
name: New York City
credits: >-
  Crime records: New York City Police Department, through NYC Open Data (qgea-i56i, 5uac-w243), under the
  portal's terms. Neighborhood Tabulation Areas: NYC Department of City Planning (9nt8-h7nd). Tracts and
  American Community Survey: U.S. Census Bureau, public domain.
atlas: new_york
window: {start: 2020-01-01, end: 2024-12-31}
main_axis: pct_black
axes:
  pct_black: {label: Black, low: 25, high: 40}
  pct_hispanic: {label: Hispanic, low: 25, high: 50}
  pct_asian: {label: Asian, low: 10, high: 25}
feeds:
  - id: crimes  # complaints reported up to the end of last year
    portal: {kind: socrata, url: "https://data.cityofnewyork.us", dataset: qgea-i56i}
    date_order: month_first
    stale_after_days: 550  # it is extended once a year
    offenses: nypd_offense_description
    columns: &columns
      id: cmplnt_num
      date: cmplnt_fr_dt
      time: cmplnt_fr_tm
      offense: ofns_desc
      latitude: latitude
      longitude: longitude
  - id: current  # complaints reported this year
    default: false
    portal: {kind: socrata, url: "https://data.cityofnewyork.us", dataset: 5uac-w243}
    date_order: month_first
    stale_after_days: 150  # it is extended once a quarter
    offenses: nypd_offense_description
    columns: *columns
boundaries:
  # The 197 residential areas. The other 65 are parks, airports, cemeteries and jails.
  portal: {kind: geojson, url: "https://data.cityofnewyork.us/resource/9nt8-h7nd.geojson?$where=ntatype='0'"}
  columns:
    name: [ntaname, name]
census: {state: "36", counties: ["005", "047", "061", "081", "085"], year: 2023}
