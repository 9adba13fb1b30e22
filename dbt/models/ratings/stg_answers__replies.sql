{{ config(schema='staging', materialized='view') }}

select * from {{ source('answers', 'replies') }}  -- noqa: AM04
