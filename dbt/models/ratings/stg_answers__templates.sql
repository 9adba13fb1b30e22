{{ config(schema='staging', materialized='view') }}

select * from {{ source('answers', 'templates') }}  -- noqa: AM04
