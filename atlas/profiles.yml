atlas:
  target: maintainer
  outputs:
    maintainer:
      type: duckdb
      path: "{{ env_var('ATLAS_DATABASE') }}"
      threads: 1
      # One thread sums in one order, so the same files give the same atlas.
      settings: {threads: 1}
