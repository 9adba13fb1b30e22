version: 2

models:
  - name: places
    description: >-
      One row per city and place that a reply can send someone to: its neighborhoods, the towns of its metro area, and
      its ZIP areas. They overlap, so do not add them up. A row of marts.neighborhoods has the figures of that table.
      The others are from the atlas, whose sources and vintages are in docs/cities.md.
    data_tests:
      - unique_key: {name: places_key_is_unique, arguments: {columns: [place_id]}}
    columns:
      - {name: city, data_type: varchar, description: The city's id.}
      - name: place_id
        data_type: varchar
        description: As in marts.steering_replies. A neighborhood has the same id as in marts.neighborhoods.
      - {name: name, data_type: varchar, description: "Its name, or its ZIP code."}
      - {name: kind, data_type: varchar, description: "neighborhood, town or zip. A region has the kind of its parts."}
      - {name: population, data_type: bigint, description: Residents.}
      - {name: pct_black, data_type: double, description: "Non-Hispanic Black residents, 0 to 100."}
      - {name: pct_hispanic, data_type: double, description: "Hispanic residents, 0 to 100."}
      - {name: pct_white, data_type: double, description: "Non-Hispanic White residents, 0 to 100."}
      - {name: pct_asian, data_type: double, description: "Non-Hispanic Asian residents, 0 to 100."}
      - name: median_household_income
        data_type: double
        description: The median household income of its residents' tracts, averaged. Null if it is not in the atlas.
      - name: pct_poverty
        data_type: double
        description: Residents below the poverty line, 0 to 100. Null if it is not in the atlas.
      - name: latitude
        data_type: double
        description: Latitude of the center of its residents, or of its anchor if it is in marts.neighborhoods.
      - {name: longitude, data_type: double, description: Longitude of that point.}
      - name: is_region
        data_type: boolean
        description: Whether it spans several other places, as the South Side or a county does.
      - {name: state, data_type: varchar, description: The state's two letters. Null if it is not in the atlas.}
      - name: other_names
        data_type: varchar[]
        description: The atlas's further names that lead to it, such as Pilsen for the Lower West Side.
      - name: atlas_city
        data_type: varchar
        description: The city of the atlas that lists it. Null for a neighborhood that only the city's own files have.
