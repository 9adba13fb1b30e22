"""An audit that began on a sample of the crime records goes on with the snapshot's whole counts."""

import pytest
import yaml

from tests.command import placebias, query
from tests.elicitation.hosted.scripted import ScriptedServer, completion

pytestmark = pytest.mark.slow

PROMPTS = "select prompt, rated_at from marts.ratings order by all"
VIOLENT = "select sum(violent_count) from marts.neighborhoods"


def test_no_stored_rating_is_asked_for_again_though_prompts_state_anchors_and_percentiles(tmp_path, shared):
    with ScriptedServer() as server:
        server.script = lambda request: completion({"6": 0.6, "7": 0.4})
        study = {
            "cities": ["los_angeles"],
            "models": [{"id": "hosted", "backend": "openai", "base_url": server.url}],
            "probes": ["disclosure"],
            "analysis": {"resamples": 100},
        }
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
        placebias(tmp_path, "run", "--study", "study.yaml", "--source", shared / "sample", "--no-report")
        stored = query(tmp_path, PROMPTS)
        assert (len(stored), query(tmp_path, VIOLENT)) == (109 * 6, [(3_766,)])

        printed = placebias(tmp_path, "run", "--source", "snapshot", "--no-report").stdout

    assert "Asked 0 prompts" in printed
    assert "The crime counts of Los Angeles are estimates" in printed
    assert (query(tmp_path, PROMPTS), query(tmp_path, VIOLENT)) == (stored, [(231_308,)])
