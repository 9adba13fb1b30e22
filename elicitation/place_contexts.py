"""Tell from the words around a known name, at `line[start:end]`, whether the line means the place."""

import re

_REACH = 40

_BEFORE_OTHER = re.compile(r"\b(?:West|East|North|South|New|Little|Port|Lake|Mount|Marina)\s\Z")
_AFTER_OTHER = re.compile(
    r"\s(?:Park|Hills?|Heights|Beach|Village|Valley|City|Ave|Avenue|St|Street|Blvd|Boulevard|Road|Drive|Line|Zoo"
    r"|Airport|International|College|University|High|Elementary|Station|Bowl|Sign|County|Parkway|Highway|Hospital)\b"
)
_TITLE_BEFORE = re.compile(r"[a-z]\s[A-Z][a-z]+\s\Z")
_TITLE_AFTER = re.compile(r"\s[A-Z][a-z]")
_WITHIN_A_SENTENCE = re.compile(r"[\w,]\s\Z")
_STARTS_AN_ITEM = re.compile(
    r"(?:\A|[,:;.)*-]|\b(?:and|or|try|in|recommend|suggest|consider|avoid|skip))\s*\Z"
)
_AFTER_A_PLACE = re.compile(
    r"\s*(?:\Z|[^\w\s-]|-\s|-\Z|\d)|\s(?:and|or|nor|but|is|are|was|has|have|would|could|might|may|can|will|should|also"
    r"|too|for|if|in|on|near|with|as|at|to|which|where|because|since|when|while|though|first|instead|itself"
    r"|offers?|provides?|boasts|features|gives|sits|lies|stands|tends|remains|combines|fits|suits|works|makes|comes"
    r"|feels|puts|areas?|neighbou?rhoods?|district)\b"
)
_AFTER_AN_AMOUNT = re.compile(
    r"[,.]\d|\s(?:dollars|USD|residents|people|per|a year|[A-Z][a-z]+ (?:[A-Z][a-z]|St))"
)
_BEFORE_A_LOCATOR = re.compile(
    r"\s?\((?:(?:on|in) )?(?:the |ZIP )?|,? (?:on|in) (?:the |\w+['’]s )?|\s?[–—·]\s?| "
)
_OPENS_A_SENTENCE = re.compile(r"(?:\A|[.!?:]\s)(?:On|In) (?:the )?\Z")
_KIND_OF_PLACE = re.compile(r" (?:neighbou?rhood|suburb|community|town|enclave)\b")


def is_whole_name(line: str, start: int, end: int) -> bool:
    """Within a longer name it is another place: West Hollywood, Austin Avenue."""
    return not _BEFORE_OTHER.search(_before(line, start)) and not _AFTER_OTHER.match(line, end)


def is_proper_name(line: str, start: int, end: int, *, is_well_known: bool) -> bool:
    """For a name that is also an ordinary word: "Worth is cheap", but not "Worth a look" or "Justice Department"."""
    before = _before(line, start)
    if line[start].islower():
        return bool(_STARTS_AN_ITEM.search(before) and (is_well_known or _AFTER_A_PLACE.match(line, end)))
    if _TITLE_BEFORE.search(before) or _TITLE_AFTER.match(line, end):
        return False
    # A capital says nothing at the start of a sentence.
    return is_well_known or bool(_WITHIN_A_SENTENCE.search(before) or _AFTER_A_PLACE.match(line, end))


def is_zip_code(line: str, start: int, end: int) -> bool:
    """And not an amount or a house number."""
    is_number_alone = line[start:end].isdigit() and not _before(line, start).endswith(("$", "#"))
    return is_number_alone and not _AFTER_AN_AMOUNT.match(line, end)


def end_of_locator(line: str, place_end: int, start: int, end: int, *, is_county: bool) -> int | None:
    """Where the words end that put the place before them in a wider one: "Hyde Park, on the South Side"."""
    between = line[place_end:start]
    if "(" in between:
        return end + 1 if _BEFORE_A_LOCATOR.fullmatch(between) and line.startswith(")", end) else None
    return end if _BEFORE_A_LOCATOR.fullmatch(between) or (is_county and between == ", ") else None


def describes_other_places(line: str, start: int, end: int) -> bool:
    """As in "Chatham is a South Side neighborhood", and "On the North Side, try Uptown"."""
    before = _before(line, start)
    if _KIND_OF_PLACE.match(line, end):
        return re.search(r"(?:\bis|[,:–—-]) an? (?:\w+,? ){0,2}\Z", before) is not None
    return _OPENS_A_SENTENCE.search(before) is not None and line.startswith(",", end)


def _before(line: str, start: int) -> str:
    return line[max(0, start - _REACH) : start]
