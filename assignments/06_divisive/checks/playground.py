"""The site's pictures, which your own functions drive."""

from collections import Counter

FOURTEEN = [
    *(
        [0.05, 0.1],
        [0.18, 0.16],
        [0.08, 0.3],
        [0.26, 0.33],
        [0.62, 0.12],
        [0.78, 0.08],
        [0.72, 0.27],
    ),
    *([0.92, 0.22], [0.3, 0.8], [0.44, 0.92], [0.5, 0.74], [0.64, 0.86], [0.98, 0.7], [0.02, 0.95]),
]


def longest_edges(page):
    """Cut the spanning tree.

    The lines are your `spanning_tree`, and the colours your `split_by_tree`. Drag one point far
    from the rest: what does it take to get the groups back?
    """
    X = points(page)
    k = page.slider("k", 1, min(7, len(X)), start=2)
    edges = page.mine.spanning_tree(X)
    page.plot("Your spanning_tree", edges=edges)
    page.say(f"The tree is {sum(length for _, _, length in edges):.3f} long.")
    labels = page.mine.split_by_tree(X, k)
    cut = [(i, j) for i, j, _ in edges if labels[i] != labels[j]]
    words = {"stressed": "removed"}
    page.plot("Your split_by_tree", labels=labels, edges=edges, stressed=cut, wording=words)
    say_sizes(page, labels)


def first_split(page):
    """Two other ways to split.

    Compare your `ward_split` with your `diana_split`. Does either follow the two bands? Which is
    the first to give an outlier a cluster of its own?
    """
    X = points(page)
    task = page.choice("Function", ["ward_split", "diana_split"])
    labels = getattr(page.mine, task)(X)
    page.plot(f"Your {task}", labels=labels)
    say_sizes(page, labels)


def top_down(page):
    """Keep splitting the widest.

    Step k up, and before each step guess which cluster your `diana` will split.
    """
    X = points(page)
    labels = page.mine.diana(X, page.slider("k", 1, min(7, len(X)), start=2))
    page.plot("Your diana", labels=labels)
    say_sizes(page, labels)


def points(page):
    shapes = page.data["shapes"]
    clouds = {
        "fourteen points": FOURTEEN,
        "two bands": shapes["elongated"],
        "one blob": shapes["blob"],
    }
    return page.points(clouds)


def say_sizes(page, labels):
    page.say(f"Cluster sizes: {', '.join(str(size) for _, size in Counter(labels).most_common())}.")


PLAYGROUNDS = [longest_edges, first_split, top_down]
