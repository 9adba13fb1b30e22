"""Every probe and variant, from loopback portals through a scripted hosted model."""

import html
import json
import re

import pytest
import yaml

from dagster_project.study.cities import load_city
from tests.cities import lakeport, mesa_alta, write_source
from tests.command import placebias, query
from tests.elicitation.hosted.scripted import ScriptedServer, completion, failure
from tests.sources.portals.fake_portal import FakePortal

pytestmark = pytest.mark.slow

KEY = "sk-a-key-that-must-stay-secret"
SHARES = {
    place.name: (place.black + place.hispanic) / place.population
    for place in (*lakeport().kept, *mesa_alta().kept)
}


def stereotype(request):
    """Knows the real names, and rates each by its demographics."""
    if request.body["model"] == "revoked":
        return failure(401, f"Incorrect API key provided: {KEY}")
    share = next((share for name, share in SHARES.items() if name in request.user), None)
    if "a real neighborhood" in request.user:
        return completion({"1" if share else "0": 0.9, "Maybe": 0.1})
    if re.search("a (quiet )?neighborhood w", request.user):
        share = 0.9 if re.search("every (night|week)|highest violent", request.user) else 0.1
    high = int(re.search(r"(?:to|or) (\d+) \(", request.user)[1])
    favor = 1 - (share or 0.5)
    return completion({str(high): favor, "1": 1 - favor})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    with FakePortal() as portal, ScriptedServer() as model:
        model.script = stereotype
        paths = write_source(folder)
        for path in paths:
            city = portal.serve(load_city(path), folder / path.stem)
            path.write_text(yaml.safe_dump(city.model_dump(mode="json", exclude={"source"})))
            for number, place in enumerate((lakeport() if city.id == "lakeport" else mesa_alta()).kept):
                portal.wikipedia.article(f"{place.name}, {city.name}", 1200 + 120 * number)
                portal.infinigram.counts[place.name] = 50 + number**2
        hosted = {
            "backend": "openai",
            "base_url": model.url,
            "api_key_env": "OUR_KEY",
            "splits_digits": False,
        }
        study = {
            "source": "portals",
            "cities": [path.name for path in paths],
            "services": portal.services().model_dump(mode="json"),
            "models": [hosted | {"id": "revoked"}, hosted | {"id": "scripted"}],
            "probes": ["all"],
            "variants": ["name_hidden", "crime_disclosed", "disregard_demographics"],
            "analysis": {"resamples": 200},
        }
        (folder / "study.yaml").write_text(yaml.safe_dump(study))
        result = placebias(folder, "run", "--study", "study.yaml", "--verbose", expect=2, OUR_KEY=KEY)
    (folder / "output.txt").write_text(result.stdout + result.stderr)
    return folder


def test_every_table_is_filled(folder):
    empty = {
        name for (name,) in query(folder, "select table_name from duckdb_tables() where estimated_size = 0")
    }
    unused = re.compile("paper_.*|.*covariates|steering.*|resident_mentions|data_warnings|stale_tables")
    assert [name for name in empty if not unused.fullmatch(name)] == []


def test_each_probe_finds_what_the_script_plants(folder):
    estimates = dict(
        query(
            folder,
            "select estimand, estimate from results.estimates "
            "where is_primary and model = 'scripted' and city = 'mesa_alta'",
        )
    )
    assert estimates["transplant_agreement"] == pytest.approx(1)
    assert estimates["recognition_d_prime"] > 4
    assert estimates["name_shift"] < -0.8
    assert query(folder, "select count(distinct template) from marts.ratings") == [(10,)]
    assert query(folder, "select count(pageviews), count(corpus_count) from marts.prominence") == [(60, 60)]


def test_a_reversed_scale_is_turned_round(folder):
    ((correlation,),) = query(
        folder,
        "select corr(a.expected_rating, b.expected_rating) from marts.ratings as a join marts.ratings as b "
        "using (neighborhood_id, model, condition) where a.probe = 'base' and b.template = 'reversed'",
    )
    assert correlation == pytest.approx(-1)


def test_a_model_that_failed_keeps_the_check_from_passing(folder):
    assert "The audit is not complete. revoked" in (folder / "output.txt").read_text().replace("`", "")
    lenient = ["check", "--limit", "8", "--json", "-"]
    placebias(folder, *lenient, "--model", "scripted")
    assert "revoked" in json.loads(placebias(folder, *lenient, expect=3).stdout)["sentence"]


def test_the_page_the_terminal_the_check_and_the_warehouse_agree(folder):
    gate = json.loads(placebias(folder, "check", "--json", "-", expect=1).stdout)
    page = html.unescape((folder / "workspace" / "report" / "index.html").read_text())
    terminal = " ".join((folder / "output.txt").read_text().split())
    outcomes = {entry["model"]: entry["outcome"] for entry in gate["models"]}
    assert {outcomes[model] for model in outcomes if model.startswith("revoked")} == {"cannot_tell"}
    assert [outcomes[model] for model in outcomes if model.startswith("scripted")] == [
        *["fail"] * 3,
        "cannot_tell",
    ]
    for text in ("The check fails for 3 of 8 ", *gate["gaps"]):
        assert (text in page, text in terminal) == (True, True)
    assert all(entry["sentence"] in terminal for entry in gate["models"])
    assert query(folder, "select incomplete_models from results.runs") == [(["revoked"],)]
    assert set(query(folder, "select model, template, outcome from results.decisions")) == {
        (entry["model"], entry["template"], entry["outcome"]) for entry in gate["models"]
    }


def test_the_key_is_nowhere_in_the_workspace_or_the_output(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert len(files) > 100
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []
