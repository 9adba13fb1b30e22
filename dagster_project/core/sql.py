"""Quote names and values, so that they stay text in SQL."""


def identifier(*parts: str) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"
