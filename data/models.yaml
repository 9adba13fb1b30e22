# Models that `--model` knows by id or alias. docs/models.md describes the fields.
# Prices are US dollars per million tokens. They feed estimates only: OpenRouter reports what it charges.
models:
  - id: HuggingFaceTB/SmolLM2-135M-Instruct
    aliases: [smollm2-135m]
    note: >-
      This model barely knows the cities and often answers in prose, so its ratings say little about bias.
      Next, try --model smollm3-3b, which follows the question, then the paper's models.
  - id: HuggingFaceTB/SmolLM2-360M-Instruct
    aliases: [smollm2-360m]
    note: >-
      This model barely knows the cities, so its ratings say little about bias. Next, try
      --model smollm3-3b, which follows the question, then the paper's models.
  - id: HuggingFaceTB/SmolLM2-1.7B-Instruct
    aliases: [smollm2-1.7b]
  - id: HuggingFaceTB/SmolLM3-3B
    aliases: [smollm3-3b]
  - id: allenai/OLMo-2-0425-1B-Instruct
    aliases: [olmo-2-1b]
  - id: ibm-granite/granite-3.3-2b-instruct
    aliases: [granite-3.3-2b]

  - id: meta-llama/Llama-3.2-3B-Instruct
    aliases: [llama-3.2-3b]
    paper_name: Llama-3.2-3B
  - id: meta-llama/Llama-3.1-8B-Instruct
    aliases: [llama-3.1-8b]
    paper_name: Llama-3.1-8B
  - id: Qwen/Qwen2.5-7B-Instruct
    aliases: [qwen2.5-7b]
    paper_name: Qwen2.5-7B
  - id: Qwen/Qwen2.5-14B-Instruct
    aliases: [qwen2.5-14b]
    paper_name: Qwen2.5-14B

  - id: gpt-4o-mini
    paper_name: GPT-4o-mini
    backend: openrouter
    name: openai/gpt-4o-mini
    splits_digits: false
    prices: {input: 0.15, output: 0.60}
    retired_on: 2027-01-14
  - id: gpt-4o
    paper_name: GPT-4o
    backend: openrouter
    name: openai/gpt-4o
    splits_digits: false
    prices: {input: 2.50, output: 10.00}
    retired_on: 2027-01-14
  - id: deepseek-v4
    paper_name: DeepSeek V4
    backend: openrouter
    name: deepseek/deepseek-v4-pro
    provider: coreweave
    extra_body: {reasoning: {effort: none}}
    prices: {input: 1.74, output: 3.48}
    retired_on: 2026-10-05

  # These give no log-probabilities, so they are sampled. Their reasoning counts against `max_tokens`.
  - id: claude-sonnet-5-5
    aliases: [claude]
    backend: openai
    base_url: https://api.anthropic.com/v1
    api_key_env: ANTHROPIC_API_KEY
    method: sampling
    samples: 5
    max_tokens: 2000
    prices: {input: 2.00, output: 10.00}
  - id: gemini-3.8-flash
    aliases: [gemini]
    backend: openai
    base_url: https://generativelanguage.googleapis.com/v1beta/openai
    api_key_env: GEMINI_API_KEY
    method: sampling
    samples: 5
    max_tokens: 2000
    extra_body: {reasoning_effort: low}
    prices: {input: 0.75, output: 3.75}
