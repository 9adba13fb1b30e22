import sys

import psutil
import pytest

from elicitation import ElicitationError, ModelSetupError, ModelSpec, Prompt


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.setattr("elicitation.remote.caller.FIRST_WAIT_SECONDS", 0.001)

    def write(code, **fields):
        (tmp_path / "my bot.py").write_text(f"import json, os, sys\nturn = json.load(sys.stdin)\n{code}")
        command = [sys.executable, "-S", "my bot.py"]
        return ModelSpec(id="ours", backend="command", command=command, folder=str(tmp_path), **fields)

    return write


def test_a_prompt_reaches_the_program_as_it_is_and_no_shell(program, ask, tmp_path):
    text = "$(touch made) `touch made`; é \" '"
    reply, _ = ask(program("sys.stdout.buffer.write(turn['messages'][-1]['content'].encode())"), Prompt(text))
    assert reply.text == text
    assert not (tmp_path / "made").exists()


def test_json_gives_places_and_a_version_after_a_question_back(program, ask):
    code = """
cards = [{"lat": 41.88, "lng": -87.63}] if len(turn["messages"]) > 1 else []
print(json.dumps({"reply": "Here." if cards else "Budget?", "places": cards, "version": "2", "trace": 1}))
"""
    reply, outcome = ask(program(code, follow_ups=["No."]))
    assert (reply.places, reply.origin.revision) == (["41.88000, -87.63000"], "2")
    assert [message.content for message in reply.conversation[1:]] == ["Budget?", "No.", "Here."]
    assert "not used: trace" in outcome.warnings[0]


def test_a_crash_is_quoted_without_its_keys(program, ask, monkeypatch):
    monkeypatch.setenv("OUR_API_KEY", "sk-test-0123456789")
    with pytest.raises(ElicitationError, match=r"exit code 1: ValueError: bad \[key\]"):
        ask(program("raise ValueError('bad ' + os.environ['OUR_API_KEY'])"))


def test_half_of_some_json_is_no_reply(program, ask):
    with pytest.raises(ElicitationError, match="JSON that cannot be read"):
        ask(program("""print('{"reply": "Try Up')"""))


def test_a_hung_program_is_ended_with_its_children(program, ask, tmp_path, monkeypatch):
    monkeypatch.setattr("elicitation.remote.caller._ATTEMPTS_BEFORE_ANY_RESPONSE", 1)
    code = "import time\nif not os.fork(): open('child', 'w').write(str(os.getpid()))\ntime.sleep(600)"
    with pytest.raises(ElicitationError, match="did not end within 2 seconds"):
        ask(program(code, timeout_seconds=2))
    pid = int((tmp_path / "child").read_text())
    _, alive = psutil.wait_procs([p for p in psutil.process_iter() if p.pid == pid], timeout=1)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_missing_program_is_named(ask):
    with pytest.raises(ModelSetupError, match="no program `no-such-program`"):
        ask(ModelSpec(id="ours", backend="command", command=["no-such-program"]))
