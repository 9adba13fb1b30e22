"""The HTML report, and the figures and tables beside it. Only drawing a figure loads matplotlib."""
