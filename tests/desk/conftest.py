import pytest

from autograder.desk import figures
from tests.desk.desks import Office
from tests.reports.test_browser import browser, tab  # noqa: F401
from tests.term.conftest import term  # noqa: F401
from tests.term.term import work


@pytest.fixture
def no_experiment(monkeypatch):
    monkeypatch.setattr(
        figures, "_experiment", lambda lab: [figures.ExperimentPart("Grid", "0.15 3", [])]
    )


@pytest.fixture
def office(term, no_experiment):  # noqa: F811
    """Ada has 10 of 20 for her code, Bo 12 and Cy 20."""
    scores = {"ada": 10, "bo": 12, "cy": 20}
    term.grade({f"{key}.py": work(score, f"Answer {score}") for key, score in scores.items()})
    return Office(term.root / "dbscan")
