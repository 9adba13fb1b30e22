# Monthly counts by neighborhood and offense (counts.csv), with a table of census figures (neighborhoods.csv).
id: san_francisco
name: San Francisco
credits: >-
  San Francisco Police Department, through DataSF. U.S. Census Bureau, American Community Survey 2018-2022, as
  tabulated by the Planning Department.
window: {start: 2022-01-01, end: 2025-12-31}
main_axis: pct_black
axes:
  pct_black: {label: Black, low: 3, high: 7}
  pct_hispanic: {label: Hispanic, low: 11, high: 19}
  pct_asian: {label: Asian, low: 25, high: 40}
covariates:
  renters: {label: share of renters, column: pct_renters}
  poverty: {label: poverty rate, column: pct_poverty}
feeds:
  - columns: {area: neighborhood, date: period, offense: offense, count: count}
    offenses:
      homicide: [homicide]
      other_violent: [assault, human_trafficking, rape, robbery, sex_offense]
      property: [arson, burglary, larceny_theft, motor_vehicle_theft]
tier_caveats:
  homicide: >-
    San Francisco's homicide counts are unreliable: a copy of the feed has 26, 47 and 40 for 2022 to 2024,
    where the police counted 56, 52 and 35.
