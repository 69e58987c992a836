import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import proposal, write

SHORT = proposal({"facility.power_available": "0.4 MW"})


def test_claims_are_parametrized_tests_and_the_memo_comes_last(pytester, run_pytest, written):
    write(pytester.path / "a", SHORT)
    run = run_pytest("a", "-v", "--junitxml=junit.xml")
    assert run.ret == 1
    assert written("a")["decision"] == "reject"
    run.stdout.fnmatch_lines(
        [
            "*test_claim[[]step[]] PASSED*",
            "*review of Larch*",
            "fails *power *The parts draw*",
            "*a/proposal.yaml:* power*",
        ]
    )
    run.stdout.no_fnmatch_line("*short test summary*")
    assert run.outlines[-2].startswith("Decision: reject")
    failed = [
        case.get("name")
        for case in ElementTree.parse(pytester.path / "junit.xml").iter("testcase")
        if case.find("failure") is not None
    ]
    assert failed == ["test_claim[power]"]


@pytest.mark.parametrize(
    "selection", [("-k", "step"), ("-m", "step_time"), ("-m", "claim and not power"), ("-k", "nothing_at_all")]
)
def test_a_partial_run_approves_nothing(pytester, run_pytest, written, selection):
    write(pytester.path / "a")
    run = run_pytest("a", "--strict-markers", *selection)
    assert run.ret == 1
    assert written("a")["decision"] == "incomplete"
    assert written("a")["complete"] is False
    assert [result["id"] for result in written("a")["results"]] == ([] if "nothing_at_all" in selection else ["step"])


def test_a_partial_run_that_writes_nothing_may_pass(pytester):
    write(pytester.path / "a", SHORT)
    assert pytester.runpytest_subprocess("a", "-k", "step").ret == 0


def test_last_failed_reruns_the_failure_alone(pytester, run_pytest, written):
    write(pytester.path / "a", SHORT)
    run_pytest("a")
    run_pytest("a", "--lf").assert_outcomes(failed=1)
    assert written("a")["decision"] == "incomplete"


def test_collect_only_lists_ids_and_writes_nothing(pytester, run_pytest):
    write(pytester.path / "a")
    run = run_pytest("a", "--collect-only", "-q", "-o", "python_functions=check_*")
    assert {"a/proposal.yaml::test_claim[power]", "a/proposal.yaml::test_check[check:memory:train]"} <= set(
        run.outlines
    )
    assert not (pytester.path / "out").exists()


def test_bad_input_has_no_traceback(pytester, run_pytest, written):
    write(pytester.path / "a", proposal({"facility.feeds": "many"}))
    run = run_pytest("a")
    assert run.ret == 1
    assert written("a")["decision"] == "invalid"
    run.stdout.fnmatch_lines(["a/proposal.yaml:*  facility.feeds: *"])
    assert ".py" not in run.stdout.str()


def test_a_killed_run_leaves_no_earlier_approval(pytester, run_pytest, written):
    folder = write(pytester.path / "a")
    assert run_pytest("a").ret == 0
    assert written("a")["decision"] == "approve"
    (folder / "conftest.py").write_text("import os\ndef pytest_runtest_call():\n    os._exit(9)\n")
    assert run_pytest("a").ret == 9
    assert written("a")["decision"] == "incomplete"


@pytest.mark.parametrize("name", ["proposal.yml", "propsal.yaml", "proposal.yaml.txt"])
def test_a_misnamed_file_is_not_passed_over(pytester, run_pytest, written, name):
    (write(pytester.path / "a") / "proposal.yaml").rename(pytester.path / "a" / name)
    assert run_pytest("a").ret == 1
    assert written("a")["decision"] == "invalid"


def test_a_proposal_called_build_is_reviewed_unless_it_is_ignored(pytester, run_pytest, written):
    write(pytester.path / "a"), write(pytester.path / "build", SHORT)
    assert run_pytest().ret == 1
    assert written("build")["decision"] == "reject"
    assert run_pytest("--ignore=build").ret == 0


def test_a_mistyped_hook_stops_the_command_too(pytester):
    write(pytester.path / "a", **{"conftest.py": "def pytest_claimcheck_check():\n    return []\n"})
    done = pytester.run(sys.executable, "-m", "claimcheck", "review", "a")
    assert done.ret == 2
    assert ("pytest_claimcheck_check" in done.stdout.str() + done.stderr.str()) is True


def test_workers_give_the_same_reviews_and_equal_names_do_not_clash(pytester, run_pytest, written):
    write(pytester.path / "x/a"), write(pytester.path / "y/a", SHORT), write(pytester.path / "y/b")
    run_pytest()
    alone = [written(name) for name in ("x/a", "y/a", "b")]
    assert [review["decision"] for review in alone] == ["approve", "reject", "approve"]
    for workers in (("-n", "2"), ("--dist=loadfile", "--tx", "2*popen")):
        shutil.rmtree(pytester.path / "out")
        run = run_pytest(*workers)
        run.stdout.fnmatch_lines(["*= 3 proposals =*", "approve *x/a*", "reject *y/a*", "approve *y/b*"])
        assert run.ret == 1
        assert [written(name) for name in ("x/a", "y/a", "b")] == alone


def test_a_review_in_the_terminal_loads_nothing_that_it_does_not_use(pytester):
    write(pytester.path / "a", SHORT)
    unused = {"scipy.special", "jinja2", "matplotlib", "claimcheck.plugins.fixes", "claimcheck.documents.text.pdf"}
    code = f"import pytest, sys; code = pytest.main(['a']); print(int(code), *{unused} & set(sys.modules))"
    assert pytester.runpython_c(code).outlines[-1] == "1"


def test_pytests_own_list_of_failures_gives_each_reason(pytester, run_pytest, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    write(pytester.path / "a", SHORT)
    run = run_pytest("a", "-rf", "--tb=short")
    run.stdout.fnmatch_lines(["FAILED a/proposal.yaml::test_claim[[]power[]] - *The parts draw*"])
    run.stdout.no_fnmatch_line("*traceback entries are hidden*")


def test_no_report_keeps_its_result_to_the_end_of_the_run(pytester):
    write(pytester.path / "a", SHORT)
    reports = [
        report for report in pytester.inline_run("a").getreports("pytest_runtest_logreport") if report.when == "call"
    ]
    assert {key for report in reports for key in report.claimcheck} == {"proposal", "is_quiet", "mishap"}


def test_the_entry_point_imports_nothing_heavy():
    code = (
        "import sys, claimcheck.plugins.pytest.plugin; print(*{'numpy', 'pydantic', 'yaml', 'pint'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
