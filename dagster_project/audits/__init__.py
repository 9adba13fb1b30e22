"""The audits: what each asks, how it reads a reply, and what it finds."""
