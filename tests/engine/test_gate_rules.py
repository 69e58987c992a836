"""The rules of the gate, on tasks, judgements and results that are built by hand. No proposal is read."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from claimcheck.engine import approval
from claimcheck.engine.scenario import Scenario
from claimcheck.engine.tasks import Task
from claimcheck.proposal.model import Claim
from claimcheck.review import Result, Settings
from claimcheck.units.dimensions import COUNT, POWER
from claimcheck.verdicts import Advice, Bound, BreakEven, Caveat, Estimate, Judgement, Outcome, severity_of, worst_of

SAMPLES = np.linspace(100, 200, 101)
STRADDLING = np.array([80.0, 120.0])
CHECK = Task("check:power", "power", "check", SimpleNamespace(severity="medium"), judge=None, workload="train")
CLAIM = replace(CHECK, origin="claim", claim=Claim("power", "power", "train"))
QUESTION = replace(CHECK, section="facility")


def judgement(verdict="fails", **fields):
    return Judgement(Outcome(verdict), "What.", **fields)


def result(verdict="fails", severity="low", **fields):
    usual = {"gates": False, "workload": None, "damage": None, "cause": "power"}
    return Result.model_construct(verdict=verdict, severity=severity, **usual | fields)


def scenario(supply, **fields):
    return Scenario(SimpleNamespace(inputs={"supply": SimpleNamespace(value=supply)}), None, **fields)


def needs_100(scenario):
    supply = scenario["supply"]
    if not np.any(supply):
        return judgement("not_applicable")
    damage = Bound(at_least=100).shortfall(supply, more_is_better=True)
    what, advice = f"It has {np.mean(supply):.0f}.", Advice(edits={"supply": "100"})
    return Judgement(Outcome.of(supply - 100), what, "Why.", "Add more.", damage=damage, advise=lambda: advice)


def caveat(reason, worst=None, best=None, **fields):
    ends = {end: {"supply": value} for end, value in (("worst", worst), ("best", best)) if value is not None}
    return replace(Caveat(reason, ("supply",), "Doubt.", "Confirm it.", cause="doubt", **ends), **fields)


def said(found):
    return " ".join((found.what, *found.notes))


def judged(task, supply, *caveats, judge=needs_100):
    return approval.judged(replace(task, caveats=lambda seen: caveats * ("supply" in seen)), judge, scenario(supply))


# From samples to a verdict


@pytest.mark.parametrize(("true", "verdict"), [(90, "holds"), (89, "unproven"), (11, "unproven"), (10, "fails")])
def test_a_margin_of_zero_counts_as_true(true, verdict):
    margin = np.where(np.arange(100) < true, 0.0, -1e-12)
    outcome = Outcome.of(margin)
    assert outcome.verdict == verdict
    assert outcome.holds == (verdict == "holds")
    assert outcome.probability == true / 100
    assert outcome.margin is margin


def test_what_is_known_is_certain():
    assert Outcome.known(True) == Outcome("holds", 1.0)
    assert Outcome.known(False) == Outcome("fails", 0.0)


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_figure_that_is_not_finite_is_refused(bad):
    with pytest.raises(ArithmeticError, match="not finite"):
        judgement(damage=bad)
    with pytest.raises(ArithmeticError, match="not finite"):
        Estimate(1, 0, bad, POWER)


def test_an_estimate_spans_the_5th_to_the_95th_percentile():
    assert Estimate.of(SAMPLES, POWER) == Estimate(150, 105, 195, POWER)
    assert str(Estimate(150, 105, 195, POWER)) == "150 W (105–195)"
    assert Estimate(150, 105, 195, POWER).brief == "150 W"


@pytest.mark.parametrize(
    ("bound", "value", "verdict"),
    [
        (Bound(at_most=0.3), 0.1 + 0.2, "holds"),
        (Bound(at_most=0.3), 0.300001, "fails"),
        (Bound(at_least=8e12), (0.7 + 0.1) * 1e13, "holds"),
        (Bound(at_least=0.8), 0.799999, "fails"),
        (Bound(at_least=1, at_most=2), 3, "fails"),
        (Bound(equals=10, within=2), 8, "holds"),
        (Bound(equals=10, within=2), 12, "holds"),
        (Bound(equals=10, within=2), 12.1, "fails"),
    ],
)
def test_a_bound_forgives_only_floating_point(bound, value, verdict):
    assert bound.test(value).verdict == verdict


@pytest.mark.parametrize(
    ("equals", "verdict"),
    [(103, "fails"), (104, "unproven"), (123, "unproven"), (124, "holds"), (176, "holds"), (177, "unproven")],
)
def test_equals_holds_where_its_window_meets_the_middle_half(equals, verdict):
    assert Bound(equals=equals, within=1).test(SAMPLES).verdict == verdict


def test_equals_gives_a_probability_only_where_it_is_one_or_the_claim_fails():
    assert Bound(equals=150, within=50).test(SAMPLES).probability == 1
    assert Bound(equals=150, within=1).test(SAMPLES).probability is None
    assert Bound(equals=100, within=1).test(SAMPLES).probability == 2 / 101


@pytest.mark.parametrize(("high", "within", "verdict"), [(2, 0, "holds"), (2.1, 0, "unproven"), (2.1, 1.2, "holds")])
def test_an_interval_wider_than_fourfold_proves_no_narrow_claim(high, within, verdict):
    samples = np.array([0.5] * 10 + [1] * 80 + [high] * 10 + [9])
    assert Bound(equals=1, within=within).test(samples).verdict == verdict
    assert Bound(equals=1 / 8, within=within / 8).test(samples / 8).verdict == verdict


@pytest.mark.parametrize(
    ("bound", "more_is_better", "lost"),
    [
        (Bound(at_least=100), True, 0.2 / 2),
        (Bound(at_most=90), False, 0.25 / 2),
        (Bound(at_least=0), True, 0),
        (Bound(at_most=90), True, 0),
        (Bound(at_least=100), False, 0),
    ],
)
def test_a_surplus_in_one_sample_makes_up_for_no_shortfall_in_another(bound, more_is_better, lost):
    assert bound.shortfall(STRADDLING, more_is_better) == pytest.approx(lost)


@pytest.mark.parametrize(
    ("bound", "words"),
    [
        (Bound(at_least=2, at_most=5), "at least 2 W and at most 5 W"),
        (Bound(equals=5, within=2), "5 W"),
        (Bound(equals=5, within=2, is_widened=True), "5 W ± 2 W"),
    ],
)
def test_a_bound_in_words(bound, words):
    assert bound.describe(POWER) == words


@pytest.mark.parametrize(("sign", "words"), [(1, "from 124 W"), (-1, "up to 123 W")])
def test_a_break_even_is_rounded_to_the_side_that_holds(sign, words):
    point = BreakEven.solve("supply", lambda value: sign * (value - 123.4), 2, 900, POWER)
    assert str(point) == f"Holds with supply {words}."
    assert point.edit == {"supply": words[-5:]}
    assert BreakEven.at("supply", 123.4, POWER, upwards=sign > 0) == point


def test_there_is_no_break_even_where_the_verdict_never_changes():
    assert BreakEven.solve("supply", lambda value: value, 2, 900, POWER) is None


def test_an_edit_has_no_thousands_separator():
    assert BreakEven("cluster.nodes", 1200, COUNT, upwards=True).edit == {"cluster.nodes": "1200"}


def test_a_claim_is_left_for_its_author_to_change():
    point = BreakEven("claims.power", 5, POWER, upwards=True)
    assert point.edit == {}
    assert str(point) == "A claim of 5 W would hold."


def test_failures_come_first_then_doubts_then_missing_inputs():
    order = [judgement(), judgement("unproven"), judgement("unproven", omission="input", at="x"), judgement("holds")]
    for start in range(4):
        assert worst_of(reversed(order[start:])) is order[start]


def test_newer_advice_comes_first_and_a_step_is_said_once():
    first = judgement(why="Old.", fix="B.", advise=lambda: Advice(fix="C.", edits={"x": 1, "y": 1}))
    second = first.advised(lambda: Advice(fix=("A.", "C."), edits={"x": 2}), cause="new")
    steps = ("A.", "C.", "B.")
    assert second.advice() == Advice(why="Old.", fix=steps, edits={"x": 2, "y": 1}, carried_out=("A.", "C."))
    assert second.cause == "new"


# What a verdict may rest on


@pytest.mark.parametrize(
    ("task", "supply", "doubt", "verdict"),
    [
        (CHECK, 200, caveat("too_good", 150), "holds"),
        (CHECK, 200, caveat("too_good", 50), "unproven"),
        (CLAIM, 200, caveat("too_good", 150), "unproven"),
        (CLAIM, 200, caveat("too_good", 200), "holds"),
        (CLAIM, 200, caveat("range", 150), "holds"),
        (CLAIM, 200, caveat("range", STRADDLING), "unproven"),
        (CLAIM, 90, caveat("too_good", 50), "fails"),
        (CHECK, 0, caveat("range", 50), "unproven"),
        (CHECK, 0, caveat("range", 150), "not_applicable"),
        (CHECK, 200, caveat("range", 50, paths=("other",)), "holds"),
        (CHECK, 200, caveat("range", 50, workload="other"), "holds"),
        (CHECK, 200, caveat("range", 50, kinds=("other",)), "holds"),
        (CHECK, 200, caveat("range", 50, workload="train", kinds=("power",)), "unproven"),
    ],
)
def test_nothing_holds_on_a_doubtful_figure(task, supply, doubt, verdict):
    assert judged(task, supply, doubt).outcome.verdict == verdict


@pytest.mark.parametrize(("reason", "margin"), [("range", 100), ("too_good", 0)])
def test_a_doubted_result_shows_its_own_figures_and_the_worst_damage(reason, margin):
    doubted = judged(CHECK, 200, caveat(reason, 50))
    assert said(doubted) == "It has 200. Doubt."
    assert doubted.outcome.margin == margin
    assert doubted.damage == 0.5
    assert doubted.cause == "doubt"
    steps = ("Confirm it.", "Add more.")
    assert doubted.advice() == Advice(why="Why.", fix=steps, edits={"supply": "100"}, carried_out=("Add more.",))


def test_a_check_that_applies_only_in_the_worst_case_shows_that_case():
    assert said(judged(CHECK, 0, caveat("range", 50))) == "It has 50. Doubt."


def test_nothing_needs_mending_where_the_worst_case_holds():
    assert judged(CLAIM, 200, caveat("too_good", 150)).advice() == Advice(why="Why.", fix=("Confirm it.",))


def test_a_doubted_result_is_as_severe_as_its_worst_case():
    def judge(seen):
        return replace(needs_100(seen), severity="blocking" if seen["supply"] < 100 else None)

    assert judged(CHECK, 200, caveat("range", 50), judge=judge).severity == "blocking"


@pytest.mark.parametrize(
    ("task", "reason", "damage"), [(CHECK, "too_good", 0.25), (CLAIM, "range", 0.25), (CLAIM, "too_good", 0.1)]
)
def test_an_unproven_result_takes_the_larger_damage(task, reason, damage):
    assert judged(task, STRADDLING, caveat(reason, np.array([50.0, 120.0]))).damage == pytest.approx(damage)


def test_a_caveat_that_makes_nothing_worse_is_not_mentioned():
    assert said(judged(CHECK, STRADDLING, caveat("range", STRADDLING))) == "It has 100."


@pytest.mark.parametrize(("damage", "what"), [(0.2, "What. Doubt."), (None, "What.")])
def test_any_damage_in_the_worst_case_is_worse_than_none(damage, what):
    def judge(seen):
        return judgement("unproven", damage=damage if seen["supply"] < 100 else None)

    assert said(judged(CHECK, 200, caveat("range", 50), judge=judge)) == what


@pytest.mark.parametrize(
    ("supply", "doubt", "kept"),
    [
        (200, caveat("range", 50), True),
        (200, caveat("too_good", 50), False),
        (200, caveat("left_out", asked_by=("power",)), True),
        (200, caveat("left_out", 50), False),
        (50, caveat("left_out", best=150), False),
    ],
)
def test_a_break_even_is_dropped_where_it_rests_on_the_doubtful_figure(supply, doubt, kept):
    point = BreakEven("supply", 100, POWER, upwards=True)
    found = judged(CHECK, supply, doubt, judge=lambda seen: needs_100(seen).amended(break_even=point))
    assert found.advice().break_even == (point if kept else None)


def test_a_measurement_outweighs_every_caveat():
    measured = judged(
        CLAIM, 200, caveat("too_good", 50), judge=lambda seen: replace(needs_100(seen), measured_by="run")
    )
    assert measured.outcome.holds


@pytest.mark.parametrize(
    ("supply", "gap", "verdict", "omission"),
    [
        (200, caveat("left_out", 150, asked_by=("power",)), "unproven", "choice"),
        (0, caveat("left_out", 150, asked_by=("power",)), "not_applicable", ""),
        (200, caveat("left_out", 150), "holds", ""),
        (200, caveat("left_out", 50), "unproven", "detail"),
        (200, caveat("left_out"), "holds", ""),
        (SAMPLES, caveat("left_out"), "unproven", "detail"),
        (50, caveat("left_out", 40), "fails", ""),
        (50, caveat("left_out", best=90), "fails", ""),
        (50, caveat("left_out", best=150), "unproven", "input"),
        (50, caveat("left_out", best=STRADDLING), "unproven", ""),
    ],
)
def test_a_choice_that_is_left_out_matters_where_it_could_change_the_verdict(supply, gap, verdict, omission):
    found = judged(CHECK, supply, gap)
    assert found.outcome.verdict == verdict
    assert found.omission == omission


def test_a_fault_on_the_default_is_not_named_while_the_choice_is_open():
    asking = caveat("left_out", asked_by=("power",))
    assert judged(CHECK, 50, asking, judge=lambda seen: needs_100(seen).amended(problem="Short")).advice().problem == ""


def test_the_check_that_asks_for_a_choice_says_what_is_at_stake():
    asking = caveat("left_out", asked_by=("power",), why="It matters.")
    found = judged(CHECK, 50, caveat("left_out", best=150), asking)
    assert found.omission == "choice"
    assert said(found) == "Doubt. A typical range is assumed instead. It has 50."
    assert found.damage == 0.5
    assert found.cause == "doubt"
    assert found.at == "supply"
    assert found.advice() == Advice(why="It matters.", fix=("Confirm it.",))


@pytest.mark.parametrize(
    ("task", "what"), [(CHECK, "Doubt."), (CLAIM, "Doubt. A typical range is assumed instead. It has 200.")]
)
def test_a_missing_detail_has_no_damage(task, what):
    found = judged(task, 200, caveat("left_out", 50))
    assert said(found) == what
    assert found.damage is None


@pytest.mark.parametrize(
    ("whole", "damaged", "what"),
    [
        (200, 50, "It has 50. This counts what is whole in a damaged or unconfirmed run of cut."),
        (200, 150, "It has 200."),
        (50, 200, "It has 50."),
    ],
)
def test_a_damaged_run_counts_against_a_result_and_never_for_it(whole, damaged, what):
    readings = (SimpleNamespace(name="cut", is_partial=True), SimpleNamespace(name="whole", is_partial=False))
    both = scenario(whole, with_damaged_runs=scenario(damaged, weighed=readings))
    assert said(approval.judged(CHECK, needs_100, both)) == what


# Silence, severity and gating


@pytest.mark.parametrize(
    ("task", "at", "omission", "tenure", "excuse"),
    [
        (CHECK, "storage.a.b", "input", "owned", "storage is out of scope."),
        (CHECK, "storage.a", "choice", "owned", "storage is out of scope."),
        (CHECK, "storage.a", "subject", "owned", ""),
        (CHECK, "storage.a", "", "owned", ""),
        (CLAIM, "storage.a", "input", "owned", ""),
        (CHECK, "facility.a", "detail", "rented", "The cluster is rented, so this is the provider's concern."),
        (CHECK, "facility.a", "detail", "owned", ""),
        (CHECK, "fabric.a", "detail", "rented", ""),
    ],
)
def test_only_silence_outside_the_scope_is_excused(task, at, omission, tenure, excuse):
    inputs = {"cluster.tenure": SimpleNamespace(value=tenure)}
    proposal = SimpleNamespace(spec=SimpleNamespace(out_of_scope={"storage": "Apart."}), inputs=inputs)
    assert approval.excuse(task, judgement("unproven", at=at, omission=omission), proposal) == excuse


@pytest.mark.parametrize(
    ("least", "at", "below"),
    [(0.1, "blocking", "high"), (0.03, "high", "medium"), (0.01, "medium", "low"), (0, "low", "low")],
)
def test_each_severity_starts_at_its_damage(least, at, below):
    assert severity_of(least) == at
    assert severity_of(least - 1e-9) == below


@pytest.mark.parametrize(
    ("task", "found", "severity"),
    [
        (CHECK, judgement(), "medium"),
        (CHECK, judgement(damage=0.0), "low"),
        (CHECK, judgement(damage=0.2, severity="medium"), "blocking"),
        (CHECK, judgement(damage=0.0, severity="high"), "high"),
        (QUESTION, judgement(damage=0.0), "high"),
        (QUESTION, judgement("unproven"), "high"),
        (QUESTION, judgement("holds"), "medium"),
        (CHECK, judgement("unproven", omission="choice"), "high"),
        (CHECK, judgement("unproven", omission="subject"), "high"),
        (QUESTION, judgement("unproven", omission="detail", damage=0.5), "low"),
        (CLAIM, judgement("unproven", omission="detail"), "medium"),
    ],
)
def test_the_severity_of_one_result(task, found, severity):
    assert approval.severity(task, found) == severity


@pytest.mark.parametrize(
    ("damages", "total"),
    [
        ([("a", None)], None),
        ([("a", 0.2), ("a", 0.1)], 0.2),
        ([("a", 0.2), ("b", 0.1)], 0.3),
        ([("a", 0.2), ("b", 0.1), (None, 0.25)], 0.3),
        ([("a", 0.2), (None, 0.5)], 0.5),
        ([("a", 0.7), ("b", 0.7)], 1),
    ],
)
def test_damage_adds_up_only_between_workloads(damages, total):
    assert approval.total_damage(result(workload=w, damage=d) for w, d in damages) == pytest.approx(total)


@pytest.mark.parametrize(
    ("task", "found", "gates"),
    [
        (CLAIM, judgement("holds"), False),
        (CLAIM, judgement("unproven"), True),
        (CLAIM, judgement("not_applicable"), True),
        (replace(CHECK, always_gates=True), judgement(), True),
        (CHECK, judgement(), False),
        (CHECK, judgement("unproven", omission="input", at="x"), False),
        (CHECK, judgement("unproven", omission="choice"), True),
        (QUESTION, judgement(), False),
        (QUESTION, judgement("unproven", omission="input", at="x"), True),
        (QUESTION, judgement("unproven", omission="detail", at="x"), False),
    ],
)
def test_what_gates_whatever_the_gate_severity_is(task, found, gates):
    assert approval.always_gates(task, found) is gates


@pytest.mark.parametrize(
    ("found", "settings", "gates", "condition"),
    [
        (result("holds", "blocking"), {}, False, ""),
        (result("unproven", "blocking", out_of_scope=True), {}, False, ""),
        (result("fails", "high"), {}, True, ""),
        (result("unproven", "high"), {}, True, ""),
        (result("fails", "medium"), {}, False, ""),
        (result("fails", "medium"), {"gate_severity": "medium"}, True, ""),
        (result("fails", "low", gates=True), {}, True, ""),
        (result("unproven", "high", condition="Test."), {}, False, "Test."),
        (result("unproven", "high", condition="Test."), {"gate_unproven": True}, True, ""),
        (result("unproven", "high", condition="Test.", gates=True), {}, True, ""),
        (result("unproven", "medium", condition="Test."), {}, False, ""),
    ],
)
def test_a_severe_finding_gates_unless_acceptance_would_settle_it(found, settings, gates, condition):
    final = approval.gated(found, list, Settings(**settings))
    assert final.gates is gates
    assert final.condition == condition


@pytest.mark.parametrize(
    ("own", "other", "cause", "severity"),
    [
        ("fails", "fails", "power", "high"),
        ("unproven", "fails", "power", "high"),
        ("unproven", "unproven", "power", "high"),
        ("fails", "unproven", "power", "medium"),
        ("fails", "holds", "power", "medium"),
        ("fails", "fails", "cooling", "medium"),
    ],
)
def test_damage_to_other_workloads_counts_if_it_is_as_sure(own, other, cause, severity):
    others = [result(other, workload="b", damage=0.02, cause=cause)]
    final = approval.gated(result(own, "medium", workload="a", damage=0.02), lambda: others, Settings())
    assert final.severity == severity
    assert final.gates is (severity == "high")


def test_damage_to_the_whole_cluster_takes_on_no_workloads_damage():
    others = [result(workload="b", damage=0.5)]
    assert approval.gated(result("fails", "medium", damage=0.02), lambda: others, Settings()).severity == "medium"


def test_small_damage_lowers_no_severity():
    assert approval.gated(result("fails", "high", workload="a", damage=0.001), list, Settings()).severity == "high"


@pytest.mark.parametrize(
    ("results", "decision"),
    [
        ([], "approve"),
        ([result("fails", "blocking")], "approve"),
        ([result("fails", "high", gates=True)], "revise"),
        ([result("unproven", "blocking", gates=True)], "revise"),
        ([result("fails", "low", gates=True), result("fails", "blocking", gates=True)], "reject"),
    ],
)
def test_only_a_blocking_failure_that_gates_rejects(results, decision):
    assert approval.decide(results) == decision
