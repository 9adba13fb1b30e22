format_version: 1
id: los_angeles
name: Los Angeles
credits: >-
  Crime records: Los Angeles Police Department (2nrs-mtv8, k7nn-b2ep), CC0. Neighborhoods: Los Angeles Times,
  Mapping L.A., CC BY 4.0. Tracts and American Community Survey: U.S. Census Bureau, public domain.
atlas: los_angeles
window: {start: 2020-01-01, end: 2024-12-31}
main_axis: pct_hispanic
axes:
  pct_hispanic: {label: Hispanic, low: 25, high: 50}
  pct_black: {label: Black, low: 25, high: 40}
feeds:
  - id: crimes
    portal: {kind: socrata, url: "https://data.lacity.org", dataset: 2nrs-mtv8}
    date_order: month_first
    retired_on: 2024-03-07
    offenses: lapd_crime_code
    columns:
      id: dr_no
      date: date_occ
      time: time_occ
      offense: crm_cd
      latitude: [lat, latitude]
      longitude: [lon, longitude]
  - id: nibrs
    default: false
    portal: {kind: socrata, url: "https://data.lacity.org", dataset: k7nn-b2ep}
    date_order: month_first
    offenses:
      base: nibrs
      other: [13C]  # intimidation: the older feed's criminal threats are not counted as violent either
    columns:
      id: uniquenibrno
      incident: caseno  # one row per offense; an incident counts once, under its most serious one
      date: date_occ
      time: time_occ
      offense: nibr_code
      latitude: [hndrdth_lat, lat]
      longitude: [hndrdth_lon, lon]
boundaries:
  portal:
    kind: geojson
    url: "https://hub.arcgis.com/api/download/v1/items/d6c55385a0e749519f238b77135eafac/geojson?redirect=true&layers=0"
  columns:
    name: name
census: {state: "06", counties: ["037"], year: 2023}
reference: {start: 2020-01-01, end: 2024-12-31, violent_count: 247151, source: the paper}
caveats:
  cc447bff4c05ddb5d67b7ae62c380e704e7c3924f60489bef0cdbe1a75d2e811: >-
    Race and income are from the ACS 2018-2022, and income is a stand-in: mean household income times
    households.
