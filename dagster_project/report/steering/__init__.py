"""The page's evidence on steering: for each two groups, what was tested, where they were sent, and their replies."""
