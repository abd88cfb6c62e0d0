"""Every run tries a fixed sample of the long sweeps. `run.py test --thorough` tries them whole."""

import os
import random

import pytest

THOROUGH = bool(os.environ.get("CLUSTERLAB_THOROUGH"))
only_if_thorough = pytest.mark.skipif(not THOROUGH, reason="it runs with --thorough")


def some(items, count):
    """The same ones on every run, in their order."""
    items = list(items)
    if THOROUGH or len(items) <= count:
        return items
    return [items[at] for at in sorted(random.Random(0).sample(range(len(items)), count))]
