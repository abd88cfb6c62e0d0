"""The site's pictures, which your own functions drive."""

import numpy as np

from autograder.clustering import diagrams


def at_a_height(page):
    """Slide the cut.

    Your `cut_height` labels the rows, and your `cluster_sizes` counts them. Over which heights does
    nothing change? Compare the sizes that single linkage gives with Ward's.
    """
    table, Z = chosen_tree(page)
    top = round(float(Z[-1, 2]) * 1.05 + 0.01, 2)
    height = page.slider("height", 0, top, start=round(top / 2, 2), step=0.01 if top > 1 else 0.002)
    labels = None
    try:
        labels = page.mine.cut_height(Z, height)
    finally:  # The tree is worth seeing before the function is written.
        page.show(diagrams.dendrogram(Z, title="The tree", cut=height, labels=labels))
    show_clusters(page, table, labels)


def into_k(page):
    """Ask for k clusters.

    Your `cut_k` undoes the last merges. Each step of the slider should split just one cluster, and
    your `is_nested` says whether it does.
    """
    table, Z = chosen_tree(page)
    k = page.slider("k", 1, 12, start=2)
    labels = page.mine.cut_k(Z, k)
    page.show(diagrams.dendrogram(Z, title=f"Your cut into {k}", labels=labels))
    show_clusters(page, table, labels)
    if k > 1:
        nested = page.mine.is_nested(np.array(labels), np.array(page.mine.cut_k(Z, k - 1)))
        page.say(f"It is {'' if nested else 'not '}nested in the cut into {k - 1}.")


def chosen_tree(page):
    name = page.choice("Table", list(page.tables))
    trees = page.data["trees"][name]
    linkage = page.choice("Linkage", list(reversed(trees)))
    return page.tables[name], np.array(trees[linkage])


def show_clusters(page, table, labels):
    axes = table.columns[0], table.columns[-1]
    rows = table.points[:, [0, -1]]
    page.show(diagrams.scatter(rows, title="Two columns, scaled", labels=labels, axes=axes))
    sizes = page.mine.cluster_sizes(np.array(labels))
    page.say(f"Cluster sizes: {', '.join(map(str, sizes))}.")


PLAYGROUNDS = [at_a_height, into_k]
