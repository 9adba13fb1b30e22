# What `make run` shows first: the small default model, asked here, beside recorded ratings of one that follows the question.
format_version: 1
name: first-run
ratings: [../recorded/smollm3-3b.csv.gz]
