"""What all back ends that call a service share: concurrency, retries, the budget and the record of what was paid."""
