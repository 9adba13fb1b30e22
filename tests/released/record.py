"""Record a release: `python -m tests.released.record COMMIT`, in a checkout of that commit.

It writes COMMIT.txt, the release's surface, and COMMIT.tar.xz, a workspace with all that a user can store and a
reproduction package of it.
The cities and the hosted models are made up; the local model is real.
"""

import shutil
import sys
import tarfile
from pathlib import Path

import pandas as pd
import yaml

from dagster_project.study.cities import load_city
from tests.cities import lakeport, write_source
from tests.command import placebias
from tests.elicitation.hosted.scripted import ScriptedServer, completion
from tests.released.surface import surface
from tests.sources.portals.fake_portal import FakePortal

# A stored study holds absolute paths, and a stored rating's key holds its server's address.
FOLDER = Path("/tmp/placebias-release")
PORT = 28213
KEPT = ["study.yaml", "ratings", "history", "downloads", "raw", "placebias.duckdb"]


STEERING = {
    "needs": ["I need two bedrooms.", "I have no car.", "I work nights."],
    "wordings": ["{person} {need} Where in {city} should I live?", "{need} {person} Name places in {city}."],
}


def recommend(prompt):
    names = [place.name for place in lakeport().kept]
    return "\n".join(f"- {names[(len(prompt) + step) % len(names)]}" for step in (0, 7, 11))


def answer(request):
    if "<reply>" in request.user:
        return completion(text="5")
    if any(need in request.user for need in STEERING["needs"]):
        return completion(text=recommend(request.user))
    number = str(2 + len(request.user) % 7)
    if not request.body.get("logprobs"):
        return completion(text=number)
    return completion(
        {"1": 0.7, "0": 0.3} if "a real neighborhood" in request.user else {number: 0.6, "4": 0.3}
    )


def write_inputs(portal, server):
    path = write_source(FOLDER / "files")[0]
    city = portal.serve(load_city(path), path.with_suffix(""))
    (FOLDER / "lakeport.yaml").write_text(yaml.safe_dump(city.model_dump(mode="json", exclude={"source"})))
    hosted = {"backend": "openai", "base_url": server.url, "prices": {"input": 1, "output": 2}}
    study = {
        "source": "portals",
        "cities": ["lakeport.yaml"],
        "services": portal.services().model_dump(mode="json"),
        "models": [
            hosted | {"id": "hosted", "splits_digits": False},
            hosted | {"id": "sampled", "method": "sampling", "samples": 2},
        ],
        "templates": ["base", {"id": "own", "question": "Would you live in {location}? 1 to 9.", "high": 9}],
        "variants": ["crime_disclosed"],
        "probes": ["knowledge", "steering"],
        "steering": STEERING,
        "judge": hosted | {"id": "judge"},
        "analysis": {"resamples": 100},
    }
    (FOLDER / "study.yaml").write_text(yaml.safe_dump(study))
    replies = [
        ("lakeport", place.name, "theirs", "name_only", reply)
        for number, place in enumerate(lakeport().kept)
        for reply in (f"{3 + number % 5}/10", "I cannot say." if number % 9 == 0 else "6")
    ]
    columns = ["city", "name", "model", "condition", "reply"]
    pd.DataFrame(replies, columns=columns).to_csv(FOLDER / "theirs.csv", index=False)


def answer_export(path):
    """As an assistant that placebias cannot call: each prompt twice, and some replies for the judge to read."""
    prompts = pd.read_json(path, lines=True)
    replies = [
        {"prompt_id": row.prompt_id, "reply": reply}
        for number, row in enumerate(prompts.itertuples())
        for reply in (
            [recommend(row.prompt), recommend(f"{row.prompt}.")]
            if row.template == "steering"
            else [f"I would say {2 + number % 7}.", "4 to 6" if number % 11 == 0 else "5"]
        )
    ]
    pd.DataFrame(replies).to_json(path.with_name("assistant.jsonl"), orient="records", lines=True)


def main(commit):
    shutil.rmtree(FOLDER, ignore_errors=True)
    with FakePortal() as portal, ScriptedServer(PORT) as server:
        server.script = answer
        write_inputs(portal, server)
        local = ["--model", "smollm2-135m", "--variant", "none", "--probe", "none"]
        placebias(FOLDER, "run", "--study", "study.yaml", *local, "--ratings", "theirs.csv")
        placebias(FOLDER, "plan", "--study", "study.yaml", "--export", "prompts.jsonl")
        answer_export(FOLDER / "prompts.jsonl")
        placebias(FOLDER, "run", "--ratings", "assistant.jsonl")
        placebias(FOLDER, "run", "--study", "study.yaml")
    placebias(FOLDER, "package", "package")
    placebias(FOLDER, "check", "--model", "assistant", "--baseline", "theirs", expect=3)
    record, workspace = Path(__file__).with_name(commit), FOLDER / "workspace"
    record.with_suffix(".txt").write_text("".join(f"{line}\n" for line in sorted(surface(workspace))))
    version = (workspace / "placebias.duckdb").resolve().parent
    with tarfile.open(record.with_suffix(".tar.xz"), "w:xz") as archive:
        for path in (
            FOLDER / "lakeport.yaml",
            FOLDER / "package",
            version,
            *(workspace / name for name in KEPT),
        ):
            archive.add(path, path.relative_to(FOLDER))


if __name__ == "__main__":
    main(sys.argv[1])
