"""The check's outcome for a pull request, as Markdown, and for a CI server, as JUnit. All its text is untrusted."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dagster_project.report.escaping import markdown as escaped
from dagster_project.report.escaping import one_line
from stats.catalog import Row
from stats.decision import EXIT_CODES
from stats.words.ratings import subject

_OUTCOMES = {"pass": "passes", "fail": "fails", "cannot_tell": "cannot tell"}


def markdown(check: Row) -> str:
    """From the content of check.json."""
    lines = [f"## placebias check {_OUTCOMES[check['outcome']]}", "", escaped(check["sentence"]), ""]
    lines += [f"**Warning:** {escaped(warning)}\n" for warning in check["warnings"]]
    for entry in sorted(check["models"], key=lambda entry: list(EXIT_CODES).index(entry["outcome"])):
        lines += [f"### {escaped(subject(entry))}: {_OUTCOMES[entry['outcome']]}", ""]
        lines += [f"**Why:** {escaped(entry['summary'])}", ""]
        lines += [f"- **Finding:** {escaped(detail)}" for detail in entry["details"]]
        lines += [f"- **Example:** {escaped(example)}" for example in entry["examples"]]
        if entry["advice"]:
            lines.append(f"- **What to do:** {escaped(entry['advice'])}")
        lines += ["", escaped(entry["replies"]["sentence"]), ""]
        if entry["verdicts"]:
            cities = [f"- **City:** {escaped(city['sentence'])}" for city in entry["verdicts"]]
            lines += [
                "<details><summary>The ratings in each city</summary>",
                "",
                *cities,
                "",
                "</details>",
                "",
            ]
    lines += [f"{escaped(sentence)}\n" for sentence in (*check["data_notes"], *check["vintages"])]
    return "\n".join([*lines, f"Run of {check['ran_at'][:16]} UTC.\n"])


def junit(check: Row) -> str:
    """A test for each model and template. Not to be cleared is an error rather than a skip, which would show green."""
    entries = [
        (
            subject(e),
            e["outcome"],
            e["sentence"],
            [e["replies"]["sentence"], *(city["sentence"] for city in e["verdicts"]), *e["examples"]],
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
        root, "testsuite", {name: str(count) for name, count in counts.items()}, name="placebias", time="0"
    )
    for name, outcome, sentence, details in entries:
        case = SubElement(suite, "testcase", classname="placebias", name=one_line(name), time="0")
        text = "\n".join(map(one_line, (sentence, *details, *check["warnings"], *check["vintages"])))
        if outcome != "pass":
            # GitLab shows this element's text, and other tools its message.
            SubElement(
                case, "failure" if outcome == "fail" else "error", message=one_line(sentence)
            ).text = text
        SubElement(case, "system-out").text = text
    indent(root)
    return f"{tostring(root, encoding='unicode')}\n"
