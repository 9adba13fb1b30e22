import pytest

from dagster_project.core.errors import InputError
from dagster_project.study.portals import Census, Services
from dagster_project.study.settings import load_yaml


@pytest.mark.parametrize(
    ("url", "located"),
    [
        ("https://data.example/resource/a.json", "https://mirror.example/all/resource/a.json"),
        ("https://data.example/api/views?x=1", "https://api.example/views?x=1"),
        ("https://data.example.org/api", "https://data.example.org/api"),
    ],
)
def test_the_longest_whole_prefix_picks_the_mirror(url, located):
    mirrors = {
        "https://data.example/": "https://mirror.example/all",
        "https://data.example/api": "https://api.example",
    }
    assert Services(mirrors=mirrors).locate(url) == located


@pytest.mark.parametrize(
    ("model", "text", "message"),
    [
        (Census, 'state: "17"\ncounties: [031]', "in quotes"),
        (Services, "census_api_url: api.example", "starts with https://"),
        (Services, "census_api_url: https://me:hunter2@api.example", "user name or password"),
    ],
)
def test_a_wrong_setting_is_explained(tmp_path, model, text, message):
    (tmp_path / "settings.yaml").write_text(text)
    with pytest.raises(InputError, match=message) as failure:
        load_yaml(tmp_path / "settings.yaml", model)
    assert "hunter2" not in str(failure.value)
