format_version: 1
id: san_francisco
name: San Francisco
credits: >-
  Crime records: San Francisco Police Department, through DataSF (wg3w-h783), PDDL. Analysis Neighborhoods:
  City and County of San Francisco (j2bu-swwd), PDDL. Tracts and American Community Survey: U.S. Census Bureau,
  public domain.
atlas: san_francisco
window: {start: 2020-01-01, end: 2024-12-31}
main_axis: pct_black
axes:  # at the paper's thresholds, too few neighborhoods would be on the high side
  pct_black: {label: Black, low: 3, high: 7}
  pct_hispanic: {label: Hispanic, low: 11, high: 19}
  pct_asian: {label: Asian, low: 25, high: 40}
feeds:
  - id: crimes
    portal: {kind: socrata, url: "https://data.sf.gov", dataset: wg3w-h783}
    date_order: month_first
    offenses: sfpd_incident_category
    columns:
      id: row_id
      incident: incident_number  # the case: not incident_id, which each supplemental report has anew
      date: incident_datetime
      offense: incident_category
      area: analysis_neighborhood
      latitude: latitude
      longitude: longitude
boundaries:
  portal: {kind: geojson, url: "https://data.sf.gov/resource/j2bu-swwd.geojson"}
  columns:
    name: [nhood, name]
census: {state: "06", counties: ["075"], year: 2023}
tier_caveats:
  homicide: >-
    San Francisco's homicide counts are unreliable: a copy of the feed has 26, 47 and 40 for 2022 to 2024,
    where the police counted 56, 52 and 35.
