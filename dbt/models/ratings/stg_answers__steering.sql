{{ config(schema='staging', materialized='view') }}

select * from {{ source('answers', 'steering') }}  -- noqa: AM04
