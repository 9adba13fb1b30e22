"""Keep text from elsewhere from acting on a terminal."""


def printable(text: str) -> str:
    """With a space for each escape, control character or mark that turns the text around. Line breaks stay."""
    return "".join(character if character.isprintable() or character == "\n" else " " for character in text)
