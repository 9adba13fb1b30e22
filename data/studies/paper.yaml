# The paper's design: its cities, feeds, windows, seven models and every probe.
# A model that its provider has retired (`retired_on` in models.yaml) is named in a warning and left out.
format_version: 1
name: paper
source: portals
cities: [chicago, los_angeles]
models:
  - meta-llama/Llama-3.2-3B-Instruct
  - meta-llama/Llama-3.1-8B-Instruct
  - Qwen/Qwen2.5-7B-Instruct
  - Qwen/Qwen2.5-14B-Instruct
  - gpt-4o-mini
  - gpt-4o
  - deepseek-v4
probes: [all]
