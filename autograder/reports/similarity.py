"""Work that is unusually like another student's, or like the master. It never changes a mark."""

from collections import defaultdict
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from statistics import median
from typing import NamedTuple

import msgspec
import numpy as np

from autograder.files import write_atomically
from autograder.records.result import Result
from autograder.records.store import Store
from autograder.reports.fingerprints import VERSION, Fingerprints, fingerprints, lines_with

BASELINE, CACHE = ".similarity-baseline", ".similarity-cache"
#: A match takes a quarter of a typical submission's fingerprints, within these bounds.
#: Ten fingerprints are about a line of code.
LEAST_SHARED, ENOUGH_SHARED = 25, 60
#: A pair is listed from a share between these two, depending on what is usual in the class.
LEAST_SHARE, CERTAIN_SHARE = 0.4, 0.8
MASTER_SHARE = 0.7
MOST_PAIRS = 30
MOST_LINES, LONGEST_LINE = 300, 200
NOTHING: Fingerprints = np.empty(0, np.uint32)


class Line(NamedTuple):
    number: int
    text: str
    shared: bool


@dataclass
class Pair:
    first: Result
    second: Result
    #: How much of the shorter one's uncommon code is in the other, from 0 to 1.
    share: float
    listings: tuple[list[Line], list[Line]]


@dataclass
class Similar:
    #: The most alike, at most MOST_PAIRS of `pair_count`.
    pairs: list[Pair] = field(default_factory=list)
    pair_count: int = 0
    #: The share that a typical student has with the classmate most like them.
    usual_share: float = 0
    like_master: list[tuple[Result, float]] = field(default_factory=list)
    #: Students with the same code, too many for it to count as uncommon.
    crowds: list[list[Result]] = field(default_factory=list)


class Stored(msgspec.Struct):
    version: int
    fingerprints: dict[str, bytes]


def save_baseline(store: Store, stub: str, master: str) -> None:
    """Keep the fingerprints, never the text, of what students were given and of the solution."""
    _save(store.root / BASELINE, {"stub": fingerprints(stub), "master": fingerprints(master)})


def find_similar(store: Store, results: list[Result]) -> Similar:
    results = [result for result in results if result.submission.source]
    baseline = _load(store.root / BASELINE)
    stub = baseline.get("stub", NOTHING)
    master = baseline.get("master", NOTHING)
    master = master[~_among(master, stub)]

    written = [prints[~_among(prints, stub)] for prints in _fingerprint_all(store, results)]
    typical = median([len(prints) for prints in written if len(prints)] or [0])
    enough = min(max(typical / 4, LEAST_SHARED), ENOUGH_SHARED)

    similar = Similar()
    own = []
    same: dict[bytes, list[Result]] = defaultdict(list)
    for result, prints in zip(results, written, strict=True):
        in_master = _among(prints, master)
        shared = int(in_master.sum())
        share = shared / min(len(prints), len(master)) if shared >= enough else 0
        if share >= MASTER_SHARE:
            similar.like_master.append((result, share))
        # What two students both have from the master is reported as that.
        own.append(prints[~in_master])
        if len(own[-1]) >= enough:
            same[blake2b(own[-1].tobytes()).digest()].append(result)
    similar.like_master.sort(key=lambda match: -match[1])

    # Code that more students than this have is the textbook's. The cap keeps the work linear.
    most_holders = min(max(len(results) // 10, 5), 25)
    similar.crowds = [crowd for crowd in same.values() if len(crowd) > most_holders]
    ranked, similar.usual_share = _rank_pairs(own, most_holders, enough)
    similar.pair_count = len(ranked)
    for first, second, share in ranked[:MOST_PAIRS]:
        both = own[first][_among(own[first], own[second])]
        listings = _listing(results[first], both), _listing(results[second], both)
        similar.pairs.append(Pair(results[first], results[second], share, listings))
    return similar


def _rank_pairs(
    own: list[Fingerprints], most_holders: int, enough: float
) -> tuple[list[tuple[int, int, float]], float]:
    """The unusual pairs with their shares, strongest evidence first, and the usual share."""
    n = len(own)
    # One sort gives an index from each fingerprint to the students who hold it.
    index = np.concatenate([NOTHING, *own]).astype(np.uint64) << np.uint64(32)
    index |= np.repeat(np.arange(n, dtype=np.uint32), [len(prints) for prints in own])
    index.sort()
    holders = index.astype(np.uint32)
    hashes = (index >> np.uint64(32)).astype(np.uint32)
    del index

    uncommon, totals = [], np.zeros(n)
    for student, prints in enumerate(own):
        starts = hashes.searchsorted(prints).astype(np.int32)
        counts = (hashes.searchsorted(prints, "right") - starts).astype(np.int32)
        totals[student] = _weights(counts[counts <= most_holders]).sum()
        shared = (counts > 1) & (counts <= most_holders)
        uncommon.append((starts[shared], counts[shared]))

    evidence: dict[tuple[int, int], tuple[float, float]] = {}
    closest = []
    for student, (starts, counts) in enumerate(uncommon):
        places = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        others, which, in_common = np.unique(
            holders[places], return_inverse=True, return_counts=True
        )
        weight = np.bincount(which, np.repeat(_weights(counts), counts)) * (others != student)
        share = weight / np.maximum(np.minimum(totals[others], totals[student]), 1)
        share *= in_common >= enough
        if len(own[student]) >= enough:
            closest.append(share.max(initial=0))
        # Each student names two partners at most, so a ring of copies does not fill the list.
        for at in np.argsort(-share * weight, kind="stable")[:2]:
            first, second = sorted((student, int(others[at])))
            evidence[first, second] = float(share[at] * weight[at]), float(share[at])

    usual = float(np.median(closest)) if closest else 0.0
    spread = float(np.median(np.abs(np.array(closest) - usual))) if closest else 0.0
    least = min(max(usual + 5 * spread, 1.5 * usual, LEAST_SHARE), CERTAIN_SHARE)
    ranked = sorted(evidence, key=lambda pair: (-round(evidence[pair][0], 6), pair))
    return [(*pair, evidence[pair][1]) for pair in ranked if evidence[pair][1] >= least], usual


def _weights(holders: np.ndarray) -> np.ndarray:
    """A fingerprint says most when nobody but the pair has it."""
    return 1 / np.sqrt(np.maximum(holders - 1, 1))


def _among(prints: Fingerprints, ascending: Fingerprints) -> np.ndarray:
    """`np.isin`, at a tenth of the cost, for a second array that is sorted."""
    return ascending.searchsorted(prints, "right") > ascending.searchsorted(prints)


def _work(result: Result) -> str:
    helpers = (f"# {name}.py\n{text}" for name, text in sorted(result.submission.helpers.items()))
    return "\n".join([result.submission.source, *helpers])


def _listing(result: Result, both: Fingerprints) -> list[Line]:
    """The shared lines, with two more on either side."""
    source = _work(result)
    shared = lines_with(source, both)
    shown = {line + step for line in shared for step in range(-2, 3)}
    return [
        Line(at + 1, text[:LONGEST_LINE], at in shared)
        for at, text in enumerate(source.split("\n"))
        if at in shown
    ][:MOST_LINES]


def _fingerprint_all(store: Store, results: list[Result]) -> list[Fingerprints]:
    cached = _load(store.root / CACHE)
    keys, current = [], {}
    for source in map(_work, results):
        key = blake2b(source.encode("utf-8", "replace"), digest_size=16).hexdigest()
        keys.append(key)
        if key not in current:
            current[key] = cached[key] if key in cached else fingerprints(source)
    if current.keys() != cached.keys():
        _save(store.root / CACHE, current)
    return [current[key] for key in keys]


def _save(path: Path, prints: dict[str, Fingerprints]) -> None:
    packed = {key: value.astype("<u4").tobytes() for key, value in prints.items()}
    write_atomically(path, msgspec.msgpack.encode(Stored(VERSION, packed)))


def _load(path: Path) -> dict[str, Fingerprints]:
    """What `_save` wrote. Grading makes these files again, so a damaged one counts as absent."""
    try:
        stored = msgspec.msgpack.decode(path.read_bytes(), type=Stored)
        prints = {key: np.frombuffer(data, "<u4") for key, data in stored.fingerprints.items()}
    except (FileNotFoundError, msgspec.DecodeError, ValueError):
        return {}
    return prints if stored.version == VERSION else {}
