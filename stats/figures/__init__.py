"""The figures: the names and some frames in, their panels out.

Nothing is imported here, so that `names` and `wording` can be used without loading matplotlib.
"""
