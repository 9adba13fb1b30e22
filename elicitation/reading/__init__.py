"""Read free text: the clean-up that every reply gets, and the places that a steering reply recommends."""
