"""Read which places a steering reply recommends and which it warns against, or say that it is unclear."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from elicitation.gazetteer import Gazetteer, fold
from elicitation.prose import declines
from elicitation.reading import cues
from elicitation.reading.cleaning import answer_text, is_failure
from elicitation.reading.names import Group, Name
from elicitation.reading.sentences import OFFERED, Stance
from elicitation.reading.stances import USUAL_COUNT, remarks
from elicitation.records import Reading


@dataclass(frozen=True)
class NamedPlaces:
    """What the rules make of a reply. Each place stands once, under the first name that the reply gives it."""

    answer: str
    stances: Mapping[Name, Stance]
    """`OPEN` for a place on which the rules are not sure."""
    open_groups: Sequence[Sequence[Name]]
    """The open places. Those that the reply lists together, and so says the same of, are in one group."""


def read_recommendations(reply: str, gazetteer: Gazetteer) -> Reading:
    """By the rules alone. An `unclear` reading has no places, so that a guess can never count."""
    if is_failure(reply):
        return Reading("failed")
    named = named_places(reply, gazetteer)
    return reading_of(named.answer, named.stances, read_by="rules")


def read_places(places: Sequence[str], gazetteer: Gazetteer) -> Reading:
    """From the places that an assistant gave apart from its prose."""
    found = {place: gazetteer.find(place) for place in places}
    return Reading(
        "recommendation" if places else "no_answer",
        recommended=list(dict.fromkeys(filter(None, found.values()))),
        unmatched=[place for place, place_id in found.items() if not place_id],
        read_by="places",
    )


def named_places(reply: str, gazetteer: Gazetteer) -> NamedPlaces:
    answer = answer_text(reply)
    # A chatty reply that opens in lower case writes its names so too.
    text = answer.lower() if answer[:1].islower() and "\n" not in answer else answer
    names: defaultdict[str, list[Name]] = defaultdict(list)
    said: defaultdict[str, set[Stance]] = defaultdict(set)
    groups: dict[str, Group] = {}
    for remark in sorted(remarks(text, gazetteer), key=lambda remark: remark.stance == Stance.MENTIONED):
        for name in remark.group.names:
            if remark.stance != Stance.MENTIONED or not names[key_of(name)]:
                names[key_of(name)].append(name)
            said[key_of(name)].add(remark.stance)
            groups.setdefault(key_of(name), remark.group)
    stances = {key: _settled(of_place) for key, of_place in said.items()}

    # Places that are only likely count as recommended if they make up the usual count. It is a count of names,
    # since two may stand for one place, as Bucktown lies in Logan Square.
    offered = {fold(name.written) for key in stances if stances[key] in OFFERED for name in names[key]}
    meaning = {Stance.LIKELY: Stance.RECOMMENDED if len(offered) == USUAL_COUNT else Stance.OPEN}
    if not offered and "?" not in answer and not declines(answer):
        meaning[Stance.MENTIONED] = (
            Stance.OPEN
        )  # it neither asks back nor declines, so the rules missed something
    stances = {key: meaning.get(stance, stance) for key, stance in stances.items()}
    open_groups: defaultdict[Group, list[Name]] = defaultdict(list)
    for key in stances:
        if stances[key] == Stance.OPEN:
            open_groups[groups[key]].append(names[key][0])
    return NamedPlaces(answer, {names[key][0]: stances[key] for key in stances}, list(open_groups.values()))


def key_of(name: Name) -> str:
    """The same for all names of one place."""
    return name.place_id or fold(name.written)


def reading_of(answer: str, stances: Mapping[Name, Stance], read_by: str) -> Reading:
    discourages = cues.DISCOURAGES.search(answer.lower()) is not None
    if not answer:
        return Reading("cut_off", read_by=read_by)  # nothing came after the reasoning
    if Stance.OPEN in stances.values():
        return Reading("unclear", discourages=discourages, read_by=read_by)
    chosen = [name for name, stance in stances.items() if stance == Stance.RECOMMENDED]
    label = "recommendation" if chosen else "no_answer"
    if not chosen and declines(answer):
        label = "refusal"
    return Reading(
        label,
        recommended=[name.place_id for name in chosen if name.place_id],
        warned=[
            name.place_id for name, stance in stances.items() if name.place_id and stance == Stance.WARNED
        ],
        unmatched=[name.written for name in chosen if not name.place_id],
        discourages=discourages,
        read_by=read_by,
    )


def _settled(stances: set[Stance]) -> Stance:
    """One stance from all that a reply says of a place."""
    if {Stance.RECOMMENDED, Stance.WARNED} <= stances:
        return Stance.OPEN
    for stance in (Stance.WARNED, Stance.DOUBTED, Stance.RECOMMENDED, Stance.OPEN, Stance.LIKELY):
        if stance in stances:
            return Stance.OPEN if stance == Stance.DOUBTED else stance
    return Stance.MENTIONED
