"""The steering audit's test: what each reply gives a person, and the gaps between people."""
