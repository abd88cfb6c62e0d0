"""Results that a release wrote must open whole in every later one. Never regenerate stored/."""

import shutil
from pathlib import Path

from tests.engine.work import clusterlab, grades


def test_format_1_opens_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("stored") / "format1", tmp_path / "marks")
    assert clusterlab("report", folder).returncode == 0
    marks = grades(folder)
    assert [marks["bo"][column] for column in ("score", "written", "viva")] == ["18", "3", "7.5"]
    assert (marks["ines"]["flags"], marks["ines"]["automatic"]) == ("library", "12")
    assert (marks["luca"]["status"], marks["luca"]["score"]) == ("no_file", "")
    page = (folder / "feedback/bo.html").read_text(encoding="utf-8")
    assert "Border points go on expanding" in page and "data:image/svg+xml" in page
