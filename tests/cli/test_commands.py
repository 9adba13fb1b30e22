import subprocess
import sys

import pytest
from typer.testing import CliRunner

from dagster_project.cli.commands import app
from dagster_project.cli.exits import explained_exit
from dagster_project.cli.progress import Display
from tests.cities import write_source


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_help_imports_nothing_heavy():
    script = "import sys, dagster_project.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "typer" in loaded
    assert not {"dagster", "duckdb", "numpy", "pandas", "pydantic", "torch"} & set(loaded)


@pytest.mark.parametrize("command", [info.name or info.callback.__name__ for info in app.registered_commands])
def test_each_command_has_examples(command):
    assert (
        f"  placebias {command}" in CliRunner().invoke(app, [command, "--help"]).output.split("Examples:")[1]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --source nowhere", "no folder"),
        ("run --city chicgo", "Did you mean `chicago`"),
        ("run --model gpt4o", "Did you mean gpt-4o"),
        ("run --probe template", "Did you mean `templates`"),
        ("run --study papr", "Did you mean `paper`"),
        ("run --ratings absent.csv", "no file"),
        ("run --limit -1", "limit"),
        ("run --fresh-since yesterday", "--fresh-since"),
        ("plan --export prompts.pdf", ".csv or .jsonl"),
        ("run --workspace why?", "Choose another --workspace"),
        ("ui --workspace [2023]", "without [ or *"),
        ("check", "no warehouse yet"),
        ("export out", "no warehouse yet"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_writes_nothing(tmp_path, arguments, message):
    result = CliRunner().invoke(app, arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("error", "code"), [(KeyError("x"), 4), (KeyboardInterrupt(), 130)])
def test_a_crash_is_never_taken_for_a_verdict(error, code):
    with pytest.raises(SystemExit) as stop, explained_exit(verbose=False):
        raise error
    assert stop.value.code == code


def test_progress_in_a_log_is_a_line_now_and_then(capsys):
    with Display(bars=True) as display:
        for done in range(1, 101):
            display.advance("Asking [b]", done, 100)
        display.warn("Thin")
        display.warn("Thin")
    assert capsys.readouterr().err.splitlines() == ["Asking [b]: 1 of 100", "Warning: Thin"]


def test_a_city_file_is_drafted_from_its_folder(tmp_path):
    write_source(tmp_path / "files")
    result = CliRunner().invoke(app, ["draft-city", "files/lakeport"])
    assert "placebias build --city lakeport.yaml" in result.output
    assert "id: lakeport" in (tmp_path / "lakeport.yaml").read_text()
