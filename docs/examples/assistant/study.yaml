cities: [chicago]
audits: [steering]
models:
  - id: fair
    backend: command
    command: [python3, assistant.py]
  - id: steering
    backend: command
    command: [python3, assistant.py, --steer]
