placebias:
  target: workspace
  outputs:
    workspace:
      type: duckdb
      path: "{{ env_var('PLACEBIAS_DATABASE', '../workspace/build/placebias.duckdb') }}"
      threads: 1
      settings:
        # Larger joins spill to disk beside the database.
        memory_limit: "{{ env_var('PLACEBIAS_MEMORY_LIMIT', '900MB') }}"
        threads: "{{ env_var('PLACEBIAS_THREADS', '2') }}"
