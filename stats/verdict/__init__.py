"""The tests behind the verdict on the ratings. docs/verdict.md explains them."""
