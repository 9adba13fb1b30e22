{{ config(schema='staging', materialized='view') }}

select * from {{ source('answers', 'knowledge') }}  -- noqa: AM04
