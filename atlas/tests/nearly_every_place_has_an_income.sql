select count(median_household_income) / count(*) as share_with_income
from {{ ref('places') }}
having share_with_income < 0.99
