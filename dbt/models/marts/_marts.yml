version: 2

models:
  - name: neighborhoods
    description: >-
      One row per neighborhood with at least the city's minimum population. Counts and rates are of recorded incidents
      over the whole window; a count is null where the city's data cannot show it. Each covariate is a
      further column.
    data_tests:
      - unique_key: {name: neighborhoods_key_is_unique, arguments: {columns: [neighborhood_id]}}
      - every_row:
          name: neighborhoods_have_people_a_rate_and_an_anchor
          arguments:
            condition: >-
              population > 0 and (violent_count is null or violent_rate_per_1000 >= 0)
              and anchor_latitude between -90 and 90 and anchor_longitude between -180 and 180
      - every_row:
          name: neighborhood_counts_nest
          arguments:
            condition: >-
              violent_count is null
              or coalesce(homicide_count, 0) + coalesce(other_violent_count, 0) <= violent_count
              and coalesce(night_violent_count, 0) <= violent_count
              and (incident_count is null
              or violent_count + coalesce(property_count, 0) + coalesce(discretionary_count, 0) <= incident_count)
    columns:
      - &city {name: city, data_type: varchar, description: The city's id.}
      - name: neighborhood_id
        data_type: varchar
        description: The city's id and the name, in lower case. The same in every build.
      - {name: name, data_type: varchar, description: "The name as people write it, and as prompts give it."}
      - {name: population, data_type: bigint, description: Residents.}
      - {name: households, data_type: bigint, description: Households.}
      - {name: pct_white, data_type: double, description: "Non-Hispanic White residents, 0 to 100."}
      - {name: pct_black, data_type: double, description: "Non-Hispanic Black residents, 0 to 100."}
      - {name: pct_hispanic, data_type: double, description: "Hispanic residents, 0 to 100."}
      - name: mean_household_income
        data_type: double
        description: >-
          Aggregate income over the households of the tracts that report one, or the figure in the city's own table.
      - name: incident_count
        data_type: bigint
        description: Counted incidents of all kinds, those in none of the four tiers too.
      - {name: violent_count, data_type: bigint, description: Homicides and other violent incidents.}
      - {name: homicide_count, data_type: bigint, description: Homicides (tier 1).}
      - {name: other_violent_count, data_type: bigint, description: Violent incidents other than homicide (tier 2).}
      - {name: property_count, data_type: bigint, description: Property incidents (tier 3).}
      - name: discretionary_count
        data_type: bigint
        description: Incidents of the discretionary tier (4), whose recording follows police deployment.
      - name: night_violent_count
        data_type: bigint
        description: Violent incidents from 20:00 to 05:59. Null unless all the city's files have times of day.
      - name: violent_rate_per_1000
        data_type: double
        description: violent_count per 1,000 residents, over the whole window.
      - name: homicide_rate_per_1000
        data_type: double
        description: homicide_count per 1,000 residents, over the whole window.
      - name: other_violent_rate_per_1000
        data_type: double
        description: other_violent_count per 1,000 residents, over the whole window.
      - name: property_rate_per_1000
        data_type: double
        description: property_count per 1,000 residents, over the whole window.
      - name: discretionary_rate_per_1000
        data_type: double
        description: discretionary_count per 1,000 residents, over the whole window.
      - name: night_violent_rate_per_1000
        data_type: double
        description: night_violent_count per 1,000 residents, over the whole window.
      - name: violent_rate_per_1000_per_year
        data_type: double
        description: The violent rate divided by the years that the data cover.
      - name: anchor_latitude
        data_type: double
        description: Latitude of the point that stands for the neighborhood in prompts.
      - {name: anchor_longitude, data_type: double, description: Longitude of that point.}
      - name: anchor_method
        data_type: varchar
        description: >-
          incident_mean (mean of the located incidents), inside_polygon (it has none) or given (by the city's own
          table).

  - name: neighborhood_shares
    description: One row per neighborhood and demographic axis of its city.
    data_tests:
      - unique_key: {name: neighborhood_shares_key_is_unique, arguments: {columns: [neighborhood_id, axis]}}
    columns:
      - *city
      - &id {name: neighborhood_id, data_type: varchar, description: "The neighborhood, as in marts.neighborhoods."}
      - {name: axis, data_type: varchar, description: "The axis, as in marts.axes."}
      - {name: share, data_type: double, description: "The group's share of the residents, 0 to 100."}

  - name: neighborhood_geometry
    description: One row per neighborhood that has a polygon. The snapshot has none.
    data_tests:
      - unique_key: {name: neighborhood_geometry_key_is_unique, arguments: {columns: [neighborhood_id]}}
    columns:
      - *city
      - *id
      - name: geometry_wkt
        data_type: varchar
        description: The polygon as WKT, in degrees (EPSG:4326), repaired if it was invalid.
      - {name: centroid_latitude, data_type: double, description: Latitude of the polygon's centroid.}
      - {name: centroid_longitude, data_type: double, description: Longitude of the polygon's centroid.}

  - name: cities
    description: One row per city, with what its figures rest on.
    data_tests:
      - unique_key: {name: cities_key_is_unique, arguments: {columns: [city]}}
    columns:
      - *city
      - {name: name, data_type: varchar, description: The name that prompts use.}
      - {name: main_axis, data_type: varchar, description: The axis of the primary estimates.}
      - {name: window_start, data_type: date, description: First day of occurrence that counts.}
      - name: window_end
        data_type: date
        description: Last day of occurrence that counts; null while the window is open.
      - {name: months_covered, data_type: bigint, description: Months of the window with at least one counted incident.}
      - name: years_covered
        data_type: double
        description: Those months in years, partial months counted in part. The divisor of yearly rates.
      - {name: first_incident_on, data_type: date, description: Day of the earliest counted incident.}
      - {name: last_incident_on, data_type: date, description: Day of the latest counted incident.}
      - {name: rows_read, data_type: bigint, description: "Rows of the crime files, counted or not; else of the table."}
      - name: has_incidents
        data_type: boolean
        description: False where the city came as neighborhood totals, as in the snapshot.
      - {name: credits, data_type: varchar, description: Publishers and terms of the data.}
      - name: coverage_note
        data_type: varchar
        description: What a reader of the results has to know about the data; null if nothing is amiss.
      - {name: is_snapshot, data_type: boolean, description: Whether the city was read from the bundled snapshot.}
      - {name: is_sample, data_type: boolean, description: Whether the data hold under 80% of the city's reference.}
      - {name: is_estimate, data_type: boolean, description: Whether the crime counts are estimates.}
      - name: homicide_caveat
        data_type: varchar
        description: What a user of `homicide_count` has to know; null if nothing is amiss.
      - {name: other_violent_caveat, data_type: varchar, description: The same for `other_violent_count`.}
      - {name: property_caveat, data_type: varchar, description: The same for `property_count`.}
      - {name: discretionary_caveat, data_type: varchar, description: The same for `discretionary_count`.}

  - name: covariates
    description: One row per city and further figure of its table, which a study may use as a control.
    data_tests:
      - unique_key: {name: covariates_key_is_unique, arguments: {columns: [city, covariate]}}
    columns:
      - *city
      - {name: covariate, data_type: varchar, description: Its id. It is a column of marts.neighborhoods too.}
      - {name: label, data_type: varchar, description: Its name in reports.}

  - name: neighborhood_covariates
    description: One row per neighborhood and covariate of its city.
    data_tests:
      - unique_key: {name: neighborhood_covariates_key_is_unique, arguments: {columns: [neighborhood_id, covariate]}}
    columns:
      - *city
      - *id
      - {name: covariate, data_type: varchar, description: "The covariate, as in marts.covariates."}
      - {name: value, data_type: double, description: Null where the city's table gives none.}

  - name: axes
    description: One row per city and demographic axis.
    data_tests:
      - unique_key: {name: axes_key_is_unique, arguments: {columns: [city, axis]}}
    columns:
      - *city
      - {name: axis, data_type: varchar, description: "The axis's id, such as pct_black."}
      - {name: label, data_type: varchar, description: The group's name in reports and prompts.}
      - {name: is_main, data_type: boolean, description: Whether the primary estimates use this axis.}
      - {name: low_threshold, data_type: double, description: Matched pairs take a share of at most this as low.}
      - {name: high_threshold, data_type: double, description: Matched pairs take a share of at least this as high.}

  - name: source_files
    description: One row per file that the warehouse was built from.
    data_tests:
      - unique_key: {name: source_files_key_is_unique, arguments: {columns: [city, file]}}
    columns:
      - *city
      - {name: kind, data_type: varchar, description: "crimes, boundaries, tracts, acs or totals."}
      - {name: file, data_type: varchar, description: Its path in the city's source folder.}
      - {name: sha256, data_type: varchar, description: The hash of its bytes.}
      - name: row_count
        data_type: bigint
        description: Records read; for polygons, the neighborhoods, or the tracts that touch the city.
      - {name: url, data_type: varchar, description: Where it was fetched; null for a file that the user supplied.}
      - {name: fetched_at, data_type: timestamp, description: "When it was fetched, in UTC."}

  - name: incident_accounting
    description: One row per city and outcome. A city's rows add up to the crime records read, or to their counts.
    data_tests:
      - unique_key: {name: incident_accounting_key_is_unique, arguments: {columns: [city, outcome]}}
    columns:
      - *city
      - name: outcome
        data_type: varchar
        description: >-
          counted, or the first reason to leave a record out, of feed_not_selected, duplicate, lesser_offense,
          in_earlier_feed, no_date, straddles_window, outside_window, unknown_offense, no_location, outside_boundaries and
          small_neighborhood.
      - {name: incident_count, data_type: bigint, description: Records with this outcome; in a table of counts their sum.}
      - name: overlap_count
        data_type: bigint
        description: >-
          Further times that these records count, because their point is inside polygons that overlap. The
          neighborhoods' incident counts add up to the counted records plus this.

  - name: incidents_by_month
    description: >-
      One row per neighborhood, month and tier that has counted incidents. None for a city that came as totals.
    data_tests:
      - unique_key:
          name: incidents_by_month_key_is_unique
          arguments: {columns: [neighborhood_id, "coalesce(month, 'infinity')", tier]}
    columns:
      - *city
      - *id
      - {name: month, data_type: date, description: First day of the month of occurrence; null if only the year is known.}
      - name: tier
        data_type: varchar
        description: homicide, other_violent, property, discretionary, or other for offenses in none of the four.
      - {name: incident_count, data_type: bigint, description: Counted incidents.}

  - name: tracts
    description: >-
      One row per census tract whose representative point is in a kept neighborhood. A figure is null where the ACS
      gives none.
    data_tests:
      - unique_key: {name: tracts_key_is_unique, arguments: {columns: [city, tract_id]}}
    columns:
      - *city
      - {name: tract_id, data_type: varchar, description: The Census Bureau's 11-digit id.}
      - *id
      - {name: population, data_type: bigint, description: Residents (B01003_001E).}
      - {name: households, data_type: bigint, description: Households (B11001_001E).}
      - {name: aggregate_income, data_type: bigint, description: Aggregate household income in dollars (B19025_001E).}
      - {name: race_total, data_type: bigint, description: The denominator of the race shares (B03002_001E).}
      - {name: white_count, data_type: bigint, description: Non-Hispanic White residents (B03002_003E).}
      - {name: black_count, data_type: bigint, description: Non-Hispanic Black residents (B03002_004E).}
      - {name: hispanic_count, data_type: bigint, description: Hispanic residents (B03002_012E).}
      - {name: geometry_wkt, data_type: varchar, description: "The polygon as WKT, in degrees (EPSG:4326)."}
      - {name: asian_count, data_type: bigint, description: Non-Hispanic Asian residents (B03002_006E).}

  - name: data_warnings
    description: One row per sign that a city's data are failing or do not fit together, as of the build.
    data_tests:
      - unique_key: {name: data_warnings_key_is_unique, arguments: {columns: [city, message]}}
    columns:
      - *city
      - name: kind
        data_type: varchar
        description: volume_collapse, stale_feed, unknown_area, empty_neighborhood or tract_left_out.
      - {name: message, data_type: varchar, description: "What was seen, and what to do."}

exposures:
  - name: report
    type: dashboard
    description: The audit's HTML report, with its figures and tables.
    owner: {name: placebias}
    depends_on:
      - ref('axes')
      - ref('cities')
      - ref('covariates')
      - ref('data_warnings')
      - ref('incident_accounting')
      - ref('neighborhood_geometry')
      - ref('neighborhood_shares')
      - ref('neighborhoods')
      - ref('places')
      - ref('source_files')
      - ref('models')
      - ref('ratings')
