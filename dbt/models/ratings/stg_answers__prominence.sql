{{ config(schema='staging', materialized='view') }}

select * from {{ source('answers', 'prominence') }}  -- noqa: AM04
