"""Ask an assistant as it ships: through its own HTTP API, or as a program, in a conversation."""
