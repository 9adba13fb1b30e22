"""The rows of the report's tables: the names and some frames in, rows out. contents.yaml has their columns."""
