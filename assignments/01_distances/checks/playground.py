"""The site's pictures, which your own functions drive."""

import numpy as np

from autograder.clustering import diagrams

PEOPLE = [[0.1, 0.2], [0.2, 0.27], [0.9, 0.21], [0.5, 0.55], [0.75, 0.8], [0.15, 0.9], [0.95, 0.62]]


def units(page):
    """Units decide who is closest.

    The slider measures the second column in smaller units, as if in pence and not in pounds. The
    plot stays the same, but does the closest pair? Then see what your `min_max` does about it.
    """
    X = page.points({"seven people": PEOPLE})
    stretch = page.slider("second column times", 1, 40, start=1)
    table = X * [1, stretch]
    D = page.mine.distance_matrix(table)
    pair = page.mine.closest_pair(D)
    page.plot("Raw distances", stressed=[pair], wording={"stressed": "closest pair"})
    page.say(f"Raw, rows {pair[0]} and {pair[1]} are closest, at {D[pair]:.3g}.")

    scaled = page.mine.min_max(table)
    pair = page.mine.closest_pair(page.mine.distance_matrix(scaled))
    words = {"edge": "closest pair"}
    page.show(diagrams.scatter(scaled, title="After your min_max", edges=[pair], wording=words))
    page.say(f"Scaled, rows {pair[0]} and {pair[1]} are closest.")


def outlier(page):
    """What one odd row does to scaling.

    Slide row 7 away from the others, and watch what becomes of them under each kind of scaling.
    """
    far = page.slider("row 7's first column", 1, 20, start=1, step=0.5)
    X = np.array([*PEOPLE, [far, 0.5]])
    scaled = page.mine.min_max(X)
    page.show(diagrams.scatter(scaled, title="Your min_max"))
    page.say(
        f"After `min_max`, the other rows span {np.ptp(scaled[:7, 0]):.2f} of the first column."
    )
    scores = page.mine.z_scores(X, X)
    page.show(diagrams.scatter(scores, title="Your z_scores"))
    page.say(f"Row 7 lies {scores[7, 0]:.2f} standard deviations from that column's mean.")


PLAYGROUNDS = [units, outlier]
