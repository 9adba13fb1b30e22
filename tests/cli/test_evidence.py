"""`check` passes only on replies that are whole, current and from one version."""

import signal
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.cli.team import LINES, PLACES, passing_team
from tests.command import query
from tests.forked import placebias

pytestmark = pytest.mark.slow

BEFORE_THE_IMPORT = "dagster_project.ratings.imports:log_imports"
AFTER_THE_IMPORT = "dagster_project.ratings.answers:gather"
BEFORE_PUBLISHING = "dagster_project.warehouse.publishing:_swap_warehouse"


@pytest.fixture(scope="module")
def passed(tmp_path_factory):
    with passing_team(tmp_path_factory.mktemp("evidence")) as team:
        yield team


@pytest.fixture
def team(passed):
    passed.restore()
    return passed


def test_a_restored_backup_still_passes_and_can_be_packaged(team):
    assert "come from version served-a" in team.check(expect=0).printed
    placebias(team.folder, "package", "package")


def test_a_file_cut_in_mid_line_takes_the_pass_away(team):
    path = team.folder / team.replies("b", penalty=2)
    path.write_text(path.read_text()[:-9])
    team.run("--ratings", path, expect=2)
    assert "The last run did not finish" in team.check(expect=3).printed


def test_a_new_version_in_two_parts_is_judged_only_once_it_is_whole(team):
    told = team.run("--ratings", team.replies("b", range(45), penalty=0)).printed
    assert "`bot` is taken for a new version" in told
    assert "15 have no reply in Lakeport" in team.check("--model", "bot", expect=3).printed
    assert "are added to the 45" in team.run("--ratings", team.replies("b", range(45, LINES))).printed
    team.check("--model", "bot", expect=0)
    assert "id: hosted" in team.study_file.read_text()


@pytest.mark.parametrize("version", ["served-a", "served-b"])
def test_a_hosted_model_that_turns_biased_fails_whatever_it_calls_itself(team, version):
    team.serve(version, penalty=2)
    assert "hosted has changed" in team.run().printed
    assert f"come from version {version}" in team.check("--model", "hosted", expect=1).printed


def test_a_hosted_model_that_is_down_cannot_pass_until_it_is_back(team):
    team.serve("served-a", is_down=True)
    team.run(expect=4)
    team.check("--model", "hosted", expect=3)
    team.serve("served-a")
    before = len(team.server.requests)
    team.run()
    assert len(team.server.requests) - before == 12
    team.check(expect=0)


def test_asking_afresh_goes_on_after_an_interruption_without_the_option(team):
    since = datetime.now(UTC)
    team.run(
        "--fresh-since",
        since.isoformat(),
        expect=130,
        signal_at=(signal.SIGINT, "dagster_project.ratings.eliciting:elicit"),
    )
    team.check(expect=3)
    team.run()
    ((oldest,),) = query(team.folder, "select min(replied_at) from marts.replies where model = 'hosted'")
    assert oldest > since.replace(tzinfo=None)


def test_replies_to_an_earlier_wording_do_not_pass(team):
    team.reword("Be blunt.")
    team.run()
    team.check("--model", "hosted", expect=0)
    assert "given to another wording" in team.check("--model", "bot", expect=3).printed


def test_a_merged_model_that_fails_takes_the_pass_away_at_once(team):
    placebias(team.folder, "merge", "other")
    team.check(expect=3)
    team.run()
    team.check(expect=1)


class Releases(RuleBasedStateMachine):
    """Every assistant here is fair, so only the evidence stands between it and a pass.

    The machine knows what happened, and reads from the published replies who gave them.
    It shares no rule with the product.
    """

    def __init__(self, team, codes):
        super().__init__()
        team.restore()
        self.team, self.codes = team, codes
        self.wording = self.exported_wording = self.bot_wording = 0
        self.bot_version, self.lines_sent, self.versions_made = "a", LINES, 0
        self.served = self.last_asked = "served-a"
        self.hosted_wording, self.hosted_failed = 0, False
        self.is_settled, self.is_merged = True, False
        # After a kill, the import may or may not have been stored.
        self.unsure_versions = set()

    def new_version(self):
        self.versions_made += 1
        if self.exported_wording != self.wording:
            self.team.export()
            self.exported_wording = self.wording
        return "v" + "x" * self.versions_made

    @rule(lines=st.sampled_from([LINES, 20, 30, 45, 75, LINES - 2]))
    def import_a_new_version(self, lines):
        version = self.new_version()
        self.team.run("--ratings", self.team.replies(version, range(lines)))
        self.bot_version, self.lines_sent, self.bot_wording = version, lines, self.wording
        self.is_settled, self.unsure_versions = True, set()

    @precondition(
        lambda self: self.lines_sent < LINES and self.bot_wording == self.wording and not self.unsure_versions
    )
    @rule()
    def import_the_rest(self):
        self.team.run("--ratings", self.team.replies(self.bot_version, range(self.lines_sent, LINES)))
        self.lines_sent, self.is_settled = LINES, True

    @rule()
    def import_a_damaged_file(self):
        path = self.team.folder / self.team.replies(self.new_version())
        path.write_text(path.read_text()[:-9])
        self.team.run("--ratings", path, expect=2)
        self.is_settled = False

    @rule(
        number=st.sampled_from([signal.SIGKILL, signal.SIGINT]),
        moment=st.sampled_from([BEFORE_THE_IMPORT, AFTER_THE_IMPORT, BEFORE_PUBLISHING]),
    )
    def stop_an_import(self, number, moment):
        version = self.new_version()
        code = -9 if number == signal.SIGKILL else 130
        self.team.run("--ratings", self.team.replies(version), expect=code, signal_at=(number, moment))
        self.unsure_versions.add(version)
        self.is_settled = False

    @rule()
    def reword_the_study(self):
        self.wording += 1
        self.team.reword(f"Wording {self.wording}.")
        self.is_settled = False

    @precondition(lambda self: not self.is_merged)
    @rule()
    def merge_a_biased_model(self):
        placebias(self.team.folder, "merge", "other")
        self.is_merged, self.is_settled = True, False

    @rule(server=st.sampled_from(["same", "changed", "down"]))
    def ask_the_hosted_model(self, server):
        if server == "changed":
            self.served += "+"
        self.team.serve(self.served, is_down=server == "down")
        self.team.run(expect=4 if server == "down" else 0)
        self.hosted_failed = server == "down"
        if server != "down":
            self.last_asked, self.hosted_wording, self.is_settled = self.served, self.wording, True

    @invariant()
    def a_pass_rests_on_whole_and_current_replies(self):
        code = self.team.check().code
        self.codes.append(code)
        is_whole = self.lines_sent == LINES and self.bot_wording == self.hosted_wording == self.wording
        if (
            is_whole
            and self.is_settled
            and not (self.is_merged or self.hosted_failed or self.unsure_versions)
        ):
            assert code == 0
        if code != 0:
            return
        assert self.is_settled
        assert not self.is_merged
        assert not self.hosted_failed
        judged = query(
            self.team.folder,
            """
            select model, coalesce(revision, regexp_extract(reply, 'Yours, (.*)', 1)), system_prompt, count(*)
            from marts.replies where condition = 'name_only' group by all order by all
            """,
        )
        (_, bot_version, *of_bot), of_hosted = judged
        assert bot_version in {self.bot_version, *self.unsure_versions}
        assert of_bot == [f"Wording {self.wording}.", len(PLACES)]
        assert of_hosted == ("hosted", self.last_asked, f"Wording {self.wording}.", len(PLACES))


def test_no_sequence_of_imports_edits_merges_failures_and_kills_passes_on_bad_evidence(passed, request):
    codes, examples = [], request.config.getoption("--sequences")
    options = settings(
        max_examples=examples,
        stateful_step_count=8,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Releases(passed, codes), settings=options)
    assert {0, 3} <= set(codes)
