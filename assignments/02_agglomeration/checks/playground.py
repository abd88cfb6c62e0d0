"""The site's pictures, which your own functions drive."""

import numpy as np

from autograder.clustering import NOISE, diagrams, lay_out

LINKAGES = ["single", "complete", "average", "centroid", "ward"]
NINE = [
    *([0.05, 0.15], [0.17, 0.1], [0.12, 0.32], [0.42, 0.4], [0.68, 0.3]),
    *([0.86, 0.22], [0.88, 0.42], [0.35, 0.92], [0.58, 0.85]),
]


def merges(page):
    """Step through your merges.

    Your `agglomerate` lists the merges, and the slider plays them one by one. Guess each merge
    before you see it. Then change the linkage, or move a point into the gap between two groups.
    """
    X = page.points({"nine points": NINE, "a bridge": page.data["bridge"]})
    linkage = page.choice("Linkage", LINKAGES)
    done = page.slider("merges done", 0, len(X) - 1, start=1)
    whole = page.mine.agglomerate(X, linkage)
    Z = whole[:done]
    alone = {"noise": "still alone"}
    labels = under_one_branch(Z, len(X))
    page.plot(f"After {done} of {len(X) - 1} merges", labels=labels, wording=alone)
    newest = len(X) + len(Z) - 1 if len(Z) else None
    tree = {"leaves": len(X), "labels": labels, "marked_node": newest, "wording": alone}
    page.show(diagrams.dendrogram(whole, title="Your tree so far", done=done, **tree))
    if len(Z):
        left, right, height, size = Z[-1]
        page.say(
            f"Step {len(Z) - 1} merges {left:g} and {right:g} at height {height:.3g}. "
            f"That makes cluster {newest}, of {size:g} rows."
        )
    else:
        page.say("Each row is a cluster of its own.")


def under_one_branch(Z, n):
    """Colours, read off the drawing: leaves are alike if a bracket spans each gap between them."""
    layout = lay_out(Z, n)
    labels = [NOISE] * n
    for gap, (left, right) in enumerate(zip(layout.order, layout.order[1:], strict=False)):
        for merge in layout.merges:
            if merge.left_x <= gap < gap + 1 <= merge.right_x:
                colour = n + merge.step if labels[left] == NOISE else labels[left]
                labels[left] = labels[right] = colour
    firsts = list(dict.fromkeys(label for label in labels if label != NOISE))
    return [label if label == NOISE else firsts.index(label) for label in labels]


def linkages(page):
    """Five ways to measure one gap.

    The first rows are cluster 0 and the rest are cluster 1. Drag one point far away: which of your
    five distances move, and which do not notice?
    """
    X = page.points({"seven points": NINE[:7]})
    size = page.slider("rows in cluster 0", 1, len(X) - 1, start=3)
    page.plot("Two clusters", labels=(np.arange(len(X)) >= size).astype(int).tolist())
    gaps = {name: page.mine.cluster_distance(X[:size], X[size:], name) for name in LINKAGES}
    page.say(", ".join(f"{name} {float(gap):.3f}" for name, gap in gaps.items()))


PLAYGROUNDS = [merges, linkages]
