version: 2

models:
  - name: cities
    description: One row per city of the atlas, with how well it is covered.
    data_tests:
      - unique_key: {name: cities_key_is_unique, arguments: {columns: [city]}}
      - every_row:
          name: cities_have_every_kind_of_place
          arguments: {condition: neighborhood_count > 0 and town_count > 0 and zip_count > 0}

  - name: places
    description: >-
      One row per metro area and place. `neighborhood_of` is the city of a neighborhood, and null for the towns and ZIP
      areas, which all the metro area's cities share.
    data_tests:
      - unique_key:
          name: places_key_is_unique
          arguments: {columns: [metro_id, "coalesce(neighborhood_of, '')", place_id]}
      - every_row:
          name: places_have_people_a_point_and_shares
          arguments:
            condition: >-
              population > 0 and latitude between 18 and 72 and longitude between -180 and -66
              and least(pct_white, pct_black, pct_asian, pct_hispanic) >= 0
              and pct_white + pct_black + pct_asian + pct_hispanic <= 100.3
      - every_row:
          name: places_have_a_possible_income_and_poverty
          arguments:
            condition: >-
              coalesce(median_household_income between 2400 and 250100, true)
              and coalesce(pct_poverty between 0 and 100, true)

  - name: points
    description: >-
      One row per part of a tract whose block groups lie in the same neighborhood, town and ZIP area, at the center of
      its residents.

seeds:
  - name: regions
    description: >-
      Regions whose extent is agreed, as lists of the paper's neighborhoods or of counties. The lists are model-written.
  - name: sources
    description: What the atlas is made from. Results show these credits and vintages, so update them with the files.
