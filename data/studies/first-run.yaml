# What `make run` shows first: the recorded replies of a model that steers, beside a tiny model that is asked here.
format_version: 1
name: first-run
models: [smollm2-135m]
ratings: [../recorded/smollm3-3b.csv.gz, ../recorded/smollm3-3b-steering.csv.gz]
