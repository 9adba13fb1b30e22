{% for kind in ['crimes', 'boundaries', 'tracts', 'acs', 'totals'] %}
    {% if not loop.first %}union all{% endif %}
    select
        city,
        '{{ kind }}' as kind,
        file,
        sha256,
        row_count,
        url,
        caveat,
        timezone('UTC', try_cast(fetched_at as timestamptz)) as fetched_at
    from {{ ref('stg_crimes__files') if kind == 'crimes' else source(kind, 'files') }}
{% endfor %}
