format_version: 1
id: chicago
name: Chicago
credits: >-
  Crime records: Chicago Police Department, through the City of Chicago Data Portal (ijzp-q8t2), under the
  portal's terms. Community areas: City of Chicago (igwz-8jzy). Tracts and American Community Survey:
  U.S. Census Bureau, public domain.
atlas: chicago
window: {start: 2020-01-01, end: 2025-04-30}
main_axis: pct_black
axes:
  pct_black: {label: Black, low: 25, high: 40}
  pct_hispanic: {label: Hispanic, low: 25, high: 50}
feeds:
  - id: crimes
    portal: {kind: socrata, url: "https://data.cityofchicago.org", dataset: ijzp-q8t2}
    date_order: month_first
    offenses: chicago_primary_type
    columns:
      id: id  # not the case number, which a homicide repeats once per victim
      date: date
      offense: primary_type
      area: community_area
      latitude: latitude
      longitude: longitude
      updated: updated_on
boundaries:
  portal: {kind: geojson, url: "https://data.cityofchicago.org/resource/igwz-8jzy.geojson"}
  columns:
    name: community
    area: [area_numbe, area_num_1, area_number]
census: {state: "17", counties: ["031"], year: 2023}
spellings:
  OHARE: O'Hare
  MCKINLEY PARK: McKinley Park
reference: {start: 2020-01-01, end: 2025-04-30, violent_count: 393927, source: the paper}
caveats:
  a5c3963b2fa1ea935cc214c7516442e8926cd97a1b49ac80ac1a0757d39f7494: >-
    Demographics are from the ACS 2017-2021, and income is a stand-in: per-capita income times population.
