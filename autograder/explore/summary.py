"""An analysis as summary.json and as a few lines for the terminal."""

import json
from collections.abc import Sequence
from typing import Any

from autograder.course.materials import markdown_table
from autograder.diagnosis.story import harmless
from autograder.explore.analysis import Analysis
from autograder.explore.notation import decimals, newick
from autograder.explore.selection import SCALINGS, Selection
from autograder.explore.trees import Hierarchy
from autograder.tables.text import first_few, listing


def summary_json(analysis: Analysis) -> str:
    data = analysis.data
    summary = {
        "file": data.name,
        "columns": data.columns,
        "columns_left_out": data.left_out,
        "scale": data.scale,
        "rows": len(data.X),
        "row_numbers": data.rows.tolist(),
        "missing_rows": data.missing_rows,
        "notes": data.notes + analysis.findings,
        "linkage": {tree.linkage: _tree(analysis, tree) for tree in analysis.trees},
        "dbscan": [
            {
                "eps": setting.eps,
                "min_points": setting.min_points,
                "sizes": setting.sizes,
                "noise": analysis.rows(setting.noise),
                "border": analysis.rows(setting.border),
                "labels": setting.labels.tolist(),
            }
            for setting in analysis.grid
        ],
        "k_distances": {count: values.tolist() for count, values in analysis.k_distances.items()},
    }
    return json.dumps(summary, allow_nan=False) + "\n"


def _tree(analysis: Analysis, tree: Hierarchy) -> dict[str, Any]:
    return {
        "merges": [[int(a), int(b), height, int(size)] for a, b, height, size in tree.Z.tolist()],
        "newick": newick(tree.Z, analysis.data.rows),
        "cuts": [
            {
                "k": cut.k,
                "height": cut.height,
                "sizes": cut.sizes,
                "labels": cut.labels.tolist(),
                "means": analysis.means(cut).to_dict("list"),
                "tie": cut.tied,
                "alone": analysis.rows(cut.alone),
            }
            for cut in tree.cuts
        ],
    }


def brief(numbers: Sequence[int], most: int = 6) -> str:
    return first_few(numbers, most) or "none"


def introduction(data: Selection, most: int) -> list[str]:
    """What was clustered and what was not, naming at most `most` columns in a list."""
    lines = [f"Columns used, {SCALINGS[data.scale]}: {listing(data.columns, most)}."]
    for reason in dict.fromkeys(data.left_out.values()):
        names = [name for name, why in data.left_out.items() if why == reason]
        lines.append(f"Left out ({reason}): {listing(names, most)}.")
    return lines


def summary_text(analysis: Analysis) -> str:
    data, trees = analysis.data, analysis.trees
    cuts = markdown_table(
        ["linkage", "last merge", *(f"sizes, {cut.name}" for cut in trees[0].cuts)],
        [
            [t.linkage, decimals(t.Z[-1, 2]), *(brief(c.sizes) + " (tie)" * c.tied for c in t.cuts)]
            for t in trees
        ],
    )
    grid = markdown_table(
        ["eps", "min_points", "DBSCAN sizes", "noise rows (from 0)"],
        [
            [f"{s.eps:g}", s.min_points, brief(s.sizes, 3), brief(analysis.rows(s.noise), 5)]
            for s in analysis.grid
        ],
    )
    title = f"{data.name}: {len(data.X):,} of {data.table_rows:,} rows clustered"
    lines = [title, *introduction(data, 20), *data.notes, f"\n{cuts}\n\n{grid}\n"]
    # Names come from the file, which must not be able to steer the terminal.
    return harmless("\n".join(lines + analysis.findings))
