import subprocess
import sys

import pytest

from dagster_project.core.errors import InputError
from dagster_project.study.schema import Study
from dagster_project.study.settings import load_yaml, read_yaml


def load(tmp_path, content):
    path = tmp_path / "study.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_yaml(path, Study)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("budget_usd: no", "budget_usd"),
        ("format_version: true", "format_version"),
        ("services: {retries: off}", "services.retries"),
        (
            "models: [gpt-4o, {id: mine, backend: openai, base_url: 'http://127.0.0.1:1', concurrency: on}]",
            "models.1.concurrency",
        ),
    ],
)
def test_a_boolean_is_no_number(tmp_path, text, key):
    with pytest.raises(InputError, match=f"`{key}` must be a number"):
        load(tmp_path, text)


def test_one_invalid_template_is_one_error(tmp_path):
    with pytest.raises(InputError, match=r"templates\.0") as failure:
        load(tmp_path, "templates: [{id: mine}]")
    assert "at least 1 item" not in str(failure.value)
    with pytest.raises(InputError, match="at least 1 item"):
        load(tmp_path, "templates: []")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_notepad_saved_it(tmp_path, encoding):
    assert load(tmp_path, "name: Côte-des-Neiges\r\n".encode(encoding)).name == "Côte-des-Neiges"


def test_a_guessed_code_page_is_said_once(tmp_path, caplog):
    for _ in range(2):
        load(tmp_path, "cities: chicago\nname: Peña Alta".encode("cp1252"))
    [warning] = caplog.messages
    assert (
        "study.yaml is not UTF-8 and was read as cp1252. Check the spelling of `name: Peña Alta`" in warning
    )


def test_a_byte_that_cannot_be_read_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match=r"line 2 is not UTF-8.*Save it as UTF-8"):
        load(tmp_path, "cities: chicago\nname: ŁÓDŹ".encode("cp1250"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["Cites 4:0†source", "Ends in \uffff", "iPhone™s"])
def test_any_valid_unicode_is_read(tmp_path, encoding, name):
    assert load(tmp_path, f"name: {name}\r\n".encode(encoding)).name == name


def test_escaped_emoji_are_joined_and_half_of_one_is_replaced(tmp_path):
    assert load(tmp_path, r'name: "\ud83d\ude00 \ud83d"').name == "😀 \ufffd"


def test_a_code_fence_is_named(tmp_path):
    with pytest.raises(InputError, match=r"line 1 .* Remove any code fence"):
        load(tmp_path, "```yaml\nname: mine\n```\n")


def test_aliases_within_the_limit_are_read(tmp_path):
    (tmp_path / "a.yaml").write_text("a: &x {k: [1]}\nb: *x\nc: {<<: *x, m: 2}")
    assert read_yaml(tmp_path / "a.yaml") == {"a": {"k": [1]}, "b": {"k": [1]}, "c": {"k": [1], "m": 2}}


READ_UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from dagster_project.core.errors import InputError
from dagster_project.study.settings import read_yaml

resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000,) * 2)
for path in sys.argv[1:]:
    try:
        read_yaml(Path(path))
    except InputError as error:
        print(error)
"""


def test_outsize_files_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    ninefold = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))
    texts = [ninefold, "a: &a [*a]", "a: " + "[" * 5000 + "]" * 5000, "#" * 5_000_001]
    paths = [tmp_path / f"{number}.yaml" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *paths]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    limits = ["100,000 values", "100,000 values", "50 levels", "5 MB"]
    for path, message, limit in zip(paths, said, limits, strict=True):
        assert message.startswith(str(path))
        assert limit in message
