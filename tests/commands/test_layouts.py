from pathlib import Path
from types import SimpleNamespace

from claimcheck.commands import layouts
from claimcheck.engine.reviewer import Reviewer
from claimcheck.models import search
from claimcheck.plugins.loading import builtin_hooks
from claimcheck.review import Settings

MERIDIAN = Path(__file__).parents[2] / "proposals/meridian/proposal.yaml"


def test_the_search_is_timed_even_where_weighing_the_evidence_has_done_it(monkeypatch):
    searches, candidates = [], search.candidates
    monkeypatch.setattr(search, "candidates", lambda *given: searches.append(given) or candidates(*given))
    monkeypatch.setattr(layouts, "time", SimpleNamespace(perf_counter=lambda: len(searches)))
    scenario = Reviewer(MERIDIAN, builtin_hooks(), Settings()).scenario
    assert searches
    assert layouts._layouts(scenario, "pretraining", 1)["seconds"] == 1
