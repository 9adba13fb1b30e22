"""How findings of any audit add up."""

from hypothesis import given
from hypothesis import strategies as st

from stats.decision import EXIT_CODES, decide, decide_all
from stats.findings import VERDICTS, Finding

findings = st.builds(
    Finding,
    model=st.just("m"),
    audit=st.sampled_from(["a", "b"]),
    measure=st.just("x"),
    verdict=st.sampled_from(VERDICTS),
    cause=st.sampled_from([None, "why"]),
    facts=st.just({"n": 1}),
)


def finding(verdict, cause=None, **fields):
    return Finding(
        **{"model": "m", "audit": "a", "measure": "x", "verdict": verdict, "cause": cause} | fields
    )


@given(st.lists(findings, min_size=1), findings)
def test_a_further_finding_never_improves_the_outcome(known, further):
    before, after = (
        list(EXIT_CODES).index(decide("m", "t", some).outcome) for some in (known, [*known, further])
    )
    assert after <= before


@given(findings)
def test_a_finding_survives_its_row(one):
    assert Finding.from_row(one.row()) == one


def test_nothing_passes_without_a_finding():
    assert decide("m", "t", []).outcome == "cannot_tell"


def test_void_replies_take_away_their_own_audits_failure_and_no_other():
    void = finding("cannot_tell", "mixed", voids_audit=True)
    outcomes = [decide("m", "t", [void, finding("bias_found", "why", audit=audit)]).outcome for audit in "ab"]
    assert outcomes == ["cannot_tell", "fail"]


def test_a_finding_without_a_template_holds_for_each_and_else_its_audit_names_the_decision():
    rated = [finding("no_bias_found", template=template) for template in ("base", "rent")]
    steered = [finding("bias_found", "why", audit="steering", model=model) for model in "mn"]
    decisions = [(one.model, one.template, one.outcome) for one in decide_all([*rated, *steered])]
    assert decisions == [("m", "base", "fail"), ("m", "rent", "fail"), ("n", "steering", "fail")]
