version: 2

models:
  - name: int_parts__in_use
    description: One row per crime file that counts, with its city's window and extent.
  - name: int_offenses__tiered
    description: One row per part and known offense, as that file spells it.
  - name: int_areas__matched
    description: One row per part and area that names a neighborhood, as that file spells it.
  - name: int_ids__repeated
    description: One row per hash that the ids of several records have.
  - name: int_incidents__duplicated
    description: >-
      One row per record that has a later revision in its feed: by time of update, then file name, then row.
  - name: int_incidents__superseded
    description: >-
      One row per record that another stands for: a later revision, a more serious offense of the same
      incident, or the same incident in a feed that the city lists earlier.
  - name: int_polygons__numbered
    description: One row per polygon of a city that has incidents.
  - name: int_parts__versioned
    description: One row per crime file that counts, with a hash of all that decides where its points lie.
  - name: int_points__to_place
    description: One row per part and distinct point of the incidents whose record names no known area.
  - name: int_points__placed
    description: One row per such point and polygon that holds it, and one per part with its version.
  - name: int_tracts__placed
    description: One row per tract near the city, with its neighborhood if one holds its representative point.
  - name: int_neighborhoods__populated
    description: One row per neighborhood, with its demographics and whether enough people live there.
  - name: int_incidents__grouped
    description: Counts by part, month, and offense and place as written. Only parts that changed are counted again.
  - name: int_incidents__tallied
    description: >-
      Counts by feed, neighborhood, month, tier and outcome. Every record of a part in use is in one row that
      is no repeat; where polygons overlap, it is in repeats too.
  - name: int_months__measured
    description: One row per city and month of its window, with its volume beside that of the year before.
  - name: int_cities__covered
    description: One row per city, with how much of its window and of its full feed the data hold.
  - name: int_cities__caveats
    description: One row per city, with its coverage in plain words.
