# No feed: one table (neighborhoods.csv) holds the census figures and each neighborhood's `violent_count`.
id: new_york
name: New York City
credits: >-
  New York City Police Department and Department of City Planning. U.S. Census Bureau, American Community Survey
  2020-2024; the mean of the tracts' median incomes stands in for mean income.
window: {start: 2025-04-01, end: 2026-03-31}
main_axis: pct_black
axes:
  pct_black: {label: Black}
  pct_hispanic: {label: Hispanic, high: 50}
  pct_asian: {label: Asian, low: 10, high: 25}
covariates:
  renters: {label: share of renters, column: pct_renters}
  poverty: {label: poverty rate, column: pct_poverty}
