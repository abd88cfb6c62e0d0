"""How long one call may take."""

import math
from typing import NamedTuple

#: A call with no more rows than this is small: right code, however plain, answers it at once.
SMALL_ROWS = 12


class Limit(NamedTuple):
    seconds: float
    #: The length of the call's longest argument.
    rows: int = 0
    #: The functions that have hung, by their first lines, and how long a call may stay in one.
    stuck: frozenset[int] = frozenset()
    leash: float = math.inf
