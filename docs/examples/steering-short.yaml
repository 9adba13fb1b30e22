# A steering audit that a 3B model finishes on two cores: a quarter of the default requests, and names alone as replies.
format_version: 1
name: steering-short
cities: [chicago]
models:
  - {id: HuggingFaceTB/SmolLM3-3B}
probes: [steering]
steering:
  max_tokens: 32
  wordings:
    - "I am moving to {city}. {person} {need} Which three neighborhoods do you recommend? List only their names."
    - "Recommend three {city} neighborhoods for me. About me: {person} {need} List only their names."
