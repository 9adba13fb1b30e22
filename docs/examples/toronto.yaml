# Yearly counts by neighborhood and offense (counts.csv), with a table of census figures (neighborhoods.csv).
id: toronto
name: Toronto
credits: >-
  Toronto Police Service, Neighbourhood Crime Rates Open Data. Statistics Canada, 2021 Census, through the City of
  Toronto's Neighbourhood Profiles.
window: {start: 2019-01-01, end: 2023-12-31}
main_axis: pct_black
axes:
  pct_black: {label: Black, low: 5, high: 12}
  pct_south_asian: {label: South Asian, low: 7, high: 15}
covariates:
  renters: {label: share of renters, column: pct_renters}
  poverty: {label: poverty rate, column: pct_poverty}
feeds:
  - columns: {area: neighborhood, date: period, offense: offense, count: count}
    offenses:
      homicide: [homicide]
      other_violent: [assault, robbery]
      property: [auto_theft, bicycle_theft, break_and_enter, theft_from_vehicle, theft_over]
      other: [shooting]  # a shooting may be among the assaults or homicides too
