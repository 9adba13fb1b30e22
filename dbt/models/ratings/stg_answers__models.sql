{{ config(schema='staging', materialized='view') }}

select * from {{ source('answers', 'models') }}  -- noqa: AM04
