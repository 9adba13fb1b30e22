"""The check's outcome for a pull request, as Markdown, and for a CI server, as JUnit. All its text is untrusted."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from stats.catalog import Row
from stats.verdict import subject

_OUTCOMES = {"pass": "passes", "fail": "fails", "cannot_tell": "cannot tell"}
# Besides markup: what GitHub would turn into a link, a formula or a notification.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!$@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def markdown(check: Row) -> str:
    """From the content of check.json."""
    lines = [f"## placebias check {_OUTCOMES[check['outcome']]}", "", _escaped(check["sentence"]), ""]
    lines += [f"**Warning:** {_escaped(warning)}\n" for warning in check["warnings"]]
    for entry in check["models"]:
        lines += [f"### {_escaped(subject(entry))}: {_OUTCOMES[entry['outcome']]}", ""]
        lines += [f"**Why:** {_escaped(entry['sentence'])}", ""]
        lines += [f"- **City:** {_escaped(city['sentence'])}" for city in entry["verdicts"]]
        lines += [f"- **Example:** {_escaped(example)}" for example in entry["examples"]]
        lines.append("")
    return "\n".join([*lines, f"Run of {check['ran_at'][:16]} UTC.\n"])


def junit(check: Row) -> str:
    """A test for each model and template. Not to be cleared is an error rather than a skip, which would show green."""
    entries = [
        (
            subject(e),
            e["outcome"],
            e["sentence"],
            [*(city["sentence"] for city in e["verdicts"]), *e["examples"]],
        )
        for e in check["models"]
    ]
    if check["gaps"] or not entries:
        entries.append(("The run is complete", "cannot_tell", check["sentence"], check["gaps"]))
    outcomes = [outcome for _, outcome, _, _ in entries]
    counts = {
        "tests": len(entries),
        "failures": outcomes.count("fail"),
        "errors": outcomes.count("cannot_tell"),
    }
    root = Element("testsuites")
    suite = SubElement(
        root, "testsuite", {name: str(count) for name, count in counts.items()}, name="placebias"
    )
    for name, outcome, sentence, details in entries:
        case = SubElement(suite, "testcase", classname="placebias", name=_printable(name))
        if outcome != "pass":
            SubElement(case, "failure" if outcome == "fail" else "error", message=_printable(sentence))
        SubElement(case, "system-out").text = "\n".join(
            map(_printable, (sentence, *details, *check["warnings"]))
        )
    indent(root)
    return f"{tostring(root, encoding='unicode')}\n"


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _escaped(text: str) -> str:
    # A backslash does not stop a mention or a mail address; a word joiner does.
    return _MARKUP.sub(r"\\\g<0>", _printable(text)).replace("@", "@\u2060")
