{{ config(schema='staging', materialized='view') }}

select * from {{ source('answers', 'ratings') }}  -- noqa: AM04
