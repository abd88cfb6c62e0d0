"""Computed viva questions. Each function draws one instance, or returns None to draw again."""

from itertools import combinations
from random import Random

import numpy as np

from autograder import Instance, beside, choice, computed, number, selection
from autograder.clustering import scatter

master = beside(__file__, "agglomeration.py")
tools = beside(__file__, "../viva_tools.py")

PLAIN = ("single", "complete", "average")


def drawn(X: np.ndarray, names: str, title: str) -> dict[str, str]:
    """`names` has a letter for each row: its cluster."""
    return {
        "given": tools.coordinates(X, cluster=names),
        "picture": scatter(X, title=title, labels=list(names), grid=True),
        "sketch": tools.plot(X),
    }


def merge_by_merge(X: np.ndarray, linkage: str) -> list[tuple[list[list[int]], list[int]]] | None:
    """The clusters before each of the master's merges, and the rows it joins. None after a tie."""
    clusters = {row: [row] for row in range(len(X))}
    steps = []
    for node, (a, b, _, _) in enumerate(master.agglomerate(X, linkage), start=len(X)):
        before = sorted(clusters.values())
        gaps = [master.cluster_distance(X[p], X[q], linkage) for p, q in combinations(before, 2)]
        if not tools.clear_least(gaps):
            return None
        clusters[node] = sorted(clusters.pop(int(a)) + clusters.pop(int(b)))
        steps.append((before, clusters[node]))
    return steps


@computed(
    "The linkages",
    "recall",
    task="cluster_distance",
    public=True,
    follow_up="Which of the three always lies between the other two?",
    follow_up_answer="Average: a mean lies between the least and the greatest value.",
    taught="Of the distances from a row of A to a row of B, single linkage takes the least, "
    "complete the greatest, and average their mean.",
)
def three_linkages(rng: Random) -> Instance | None:
    X, n_a = tools.on_a_line(rng, 4, 20), rng.choice([1, 2, 2, 2, 3])
    A, B = X[:n_a], X[n_a:]
    found = {linkage: master.cluster_distance(A, B, linkage) for linkage in PLAIN}
    if not tools.is_round(*found.values()):
        return None
    return Instance(
        ask="How far apart are the clusters A and B?",
        parts=[number(f"Under {linkage} linkage?", gap) for linkage, gap in found.items()],
        working=f"The distances from A to B are {tools.listed(sorted(abs(A - B.T).flat))}. Take "
        "the least, the greatest and the mean.",
        wrong="Counting distances inside a cluster too.",
        args=(A, B, rng.choice(PLAIN)),
        **drawn(X, "A" * len(A) + "B" * len(B), "Two clusters"),
    )


@computed(
    "The merge loop",
    "reasoning",
    task="agglomerate",
    public=True,
    follow_up="Which distances must be worked out again after this merge?",
    follow_up_answer="Only those from the new cluster to each of the others.",
    taught="complete linkage measures to the far end of a cluster, so the pair that is 40 apart "
    "merges next",
)
def next_merge(rng: Random) -> Instance | None:
    X, linkage = tools.on_a_line(rng, 5, 24), rng.choice(PLAIN)
    if not (steps := merge_by_merge(X, linkage)):
        return None
    (before, joined), height = steps[2], master.agglomerate(X, linkage)[2, 2]
    named = dict(zip("ABC", before, strict=True))
    gaps = {
        a + b: master.cluster_distance(X[named[a]], X[named[b]], linkage)
        for a, b in ("AB", "BC", "AC")
    }
    if not tools.is_round(*gaps.values()):
        return None
    pair = [name for name, rows in named.items() if rows[0] in joined]
    rival = "complete" if linkage == "single" else "single"
    slip = master.cluster_distance(X[named[pair[0]]], X[named[pair[1]]], rival)
    if slip == height:
        return None
    return Instance(
        ask=f"After two merges under {linkage} linkage, these three clusters are left.",
        parts=[
            selection("Which two clusters merge next?", pair, named),
            number("At what height?", height),
        ],
        working="; ".join(f"{a} to {b} is {gap:g}" for (a, b), gap in gaps.items()) + ".",
        wrong=f"A height of {slip:g}, which is that pair's distance under {rival} linkage.",
        args=(X, linkage),
        **drawn(X, "".join(name * len(rows) for name, rows in named.items()), "After two merges"),
    )


@computed(
    "Updating distances",
    "reasoning",
    task="updated_distance",
    public=True,
    follow_up="When would the plain mean of the two old distances be right?",
    follow_up_answer="When A and B have the same size, or are equally far from C.",
    taught="Under average linkage it is their mean, weighted by size, since the larger cluster "
    "supplies more of the pairs.",
)
def average_update(rng: Random) -> Instance | None:
    n_a, n_b = rng.sample([1, 2, 3], 2)
    X = tools.on_a_line(rng, n_a + n_b, 10)
    X = np.vstack([X, X[-1] + rng.randint(7, 14)])
    A, B, C = X[:n_a], X[n_a:-1], X[-1:]
    old = [master.cluster_distance(P, Q, "average") for P, Q in ((A, C), (B, C), (A, B))]
    new = master.updated_distance("average", *old, n_a, n_b, 1)
    if not (tools.is_round(*old[:2], step=1) and tools.is_round(new)):
        return None
    return Instance(
        ask=f"Under average linkage, A is {old[0]:g} from C, and B is {old[1]:g} from C. A has "
        f"size {n_a} and B has size {n_b}. Now A and B merge.",
        parts=[number("How far is the new cluster from C?", new)],
        working=f"Weigh by size: ({n_a} * {old[0]:g} + {n_b} * {old[1]:g}) / {n_a + n_b} = "
        f"{new:g}.",
        wrong=f"{(old[0] + old[1]) / 2:g}, the plain mean of the two.",
        args=("average", *old, n_a, n_b, 1),
        **drawn(X, "A" * n_a + "B" * n_b + "C", "A and B are about to merge"),
    )


@computed(
    "Reading heights",
    "transfer",
    task="agglomerate",
    public=True,
    follow_up="One tree is taller. Does that make it the worse clustering?",
    follow_up_answer="No. The two linkages measure different things, so heights do not compare.",
    taught="On a line, single linkage ends by crossing the widest gap between neighbours, here 60. "
    "Complete linkage always ends at the distance between the two furthest rows",
)
def last_merge(rng: Random) -> Instance | None:
    X = tools.on_a_line(rng, 5, 24)
    gaps = np.diff(X[:, 0])
    if len(set(gaps)) < len(gaps) or not merge_by_merge(X, "complete"):
        return None
    single, complete = (master.agglomerate(X, linkage)[-1, 2] for linkage in PLAIN[:2])
    return Instance(
        ask="Without building the trees: at what height is the very last merge of these rows?",
        parts=[
            number("Under single linkage?", single),
            number("Under complete linkage?", complete),
        ],
        working=f"Single linkage crosses the widest of the gaps {tools.listed(gaps)} last. "
        f"Complete linkage ends at the two furthest rows: {X[-1, 0]:g} - {X[0, 0]:g}.",
        wrong=f"{gaps.min():g} for single linkage, which is its first merge.",
        given=tools.coordinates(X),
        picture=scatter(X, title="Five rows", grid=True),
        sketch=tools.plot(X),
        args=(X, "single"),
    )


@computed(
    "Inversions",
    "transfer",
    task="agglomerate",
    public=True,
    follow_up="Could average linkage give an inversion on these rows?",
    follow_up_answer="No. It averages two distances that are both above the first height.",
    taught="A merged pair's mean is a new point, which can be nearer to a third row than either "
    "part was.",
)
def centroid_heights(rng: Random) -> Instance | None:
    half = rng.randint(4, 7)
    rise = 2 * half + rng.choice([-1, -1, 1, 2])
    points = rng.sample([(0, 0), (2 * half, 0), (half, rise)], 3)
    X = np.array(points, dtype=float)[:, :: rng.choice([1, -1])]
    X = X + np.array([rng.randint(0, 6), rng.randint(0, 6)])
    (a, b, first, _), (_, _, second, _) = master.agglomerate(X, "centroid")
    middle = X[[int(a), int(b)]].mean(axis=0)
    return Instance(
        ask=f"Under centroid linkage, rows {a:g} and {b:g} merge first, at height {first:g}.",
        parts=[
            number("At what height does the third row join them?", second),
            choice("Is that an inversion?", "yes" if second < first else "no", ["yes", "no"]),
        ],
        working=f"The pair's mean is ({tools.listed(middle)}), which is {second:g} from the third "
        f"row. That is {'below' if second < first else 'above'} {first:g}.",
        wrong=f"{np.hypot(half, rise):.2f}, the distance to one of the two rows.",
        given=tools.coordinates(X),
        picture=scatter(X, title="Three rows", grid=True),
        args=(X, "centroid"),
    )


@computed(
    "Ward's method",
    "reasoning",
    task="cluster_distance",
    public=True,
    follow_up="Both clusters double in size and keep their means. What happens to the height?",
    follow_up_answer="It grows by the root of 2, as its square doubles.",
    taught="Ward's factor on the centroid distance is 1 for two single rows and grows with the "
    "sizes, so large clusters are slow to merge.",
)
def ward_height(rng: Random) -> Instance | None:
    X, n_a = tools.on_a_line(rng, 4, 13) + rng.randint(0, 20), rng.randint(1, 3)
    A, B = X[:n_a], X[n_a:]
    gap, factor = master.cluster_distance(A, B, "centroid"), 2 * len(A) * len(B) / len(X)
    if not tools.is_round(A.mean(), B.mean(), step=1):
        return None
    squared = master.cluster_distance(A, B, "ward") ** 2
    return Instance(
        ask="Ward's height is the centroid distance times sqrt(2 n_a n_b / (n_a + n_b)).",
        parts=[
            number("What is the centroid distance of A and B?", gap),
            number("What is the square of Ward's height?", squared),
        ],
        working=f"The means are {A.mean():g} and {B.mean():g}. The square is {gap:g}^2 * "
        f"{factor:g} = {squared:g}.",
        wrong=f"{gap * factor:g}, from not squaring the distance.",
        args=(A, B, "ward"),
        **drawn(X, "A" * len(A) + "B" * len(B), "Two clusters"),
    )
