version: 2

sources:
  - name: us
    description: Public files about the whole United States. atlas/README.md gives their columns.
    tables:
      - {name: block_groups, identifier: block_groups.csv.gz}
      - {name: tracts, identifier: tracts.csv.gz}
      - {name: towns, identifier: places.csv.gz}
      - {name: zip_areas, identifier: zip_areas.csv.gz}
      - {name: counties, identifier: county_metros.csv}
