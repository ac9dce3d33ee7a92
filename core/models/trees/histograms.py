"""Grows boosting's trees a level at a time, from the sums of y − p and of p(1 − p) in each bin.

The search rounds each example's two numbers to whole ones, and packs them into the halves of one integer. One
pass then adds up both, and a node's sums are exactly its parent's less its sibling's. The leaves' values come
from the numbers before rounding.
"""

from typing import NamedTuple

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.models.examples import Examples
from core.models.tree_nodes import LEAF, Nodes
from core.models.trees.bins import GAP, Bins, Cuts, binned

MOST_BINS, ALL_BINS = 128, 8192
"""A feature has at most the first number of bins, and fewer if together they would exceed the second."""
_TIE = 1e-6
"""Scores within this share of each other are equal, and the first feature and lowest threshold win."""
_LOW_HALF = 2**32 - 1


class Layout(NamedTuple):
    """All the features' bins in one row of slots."""

    bins: Bins
    members: Matrix
    """Examples × slots. Each feature's fullest bin is left empty: its sums are what the others leave."""
    by_slot: Matrix
    """It is the transpose."""
    starts: Array
    fullest: Array
    """Like `starts`, it gives one slot of each feature."""
    scan: Array
    """The slots as they are added up. A feature with gaps comes twice: with its gaps last, and then first."""
    scan_starts: Array
    feature: Array
    code: Array
    gaps_first: Array
    gap_slot: Array
    """The last four describe each entry of `scan`. This is where its feature's gaps stand in it, or −1."""


def laid_out(examples: Examples) -> Layout:
    features = examples.x.shape[1]
    bins = binned(examples, min(max(ALL_BINS // features, 8), MOST_BINS))
    counts = np.array([np.bincount(codes, minlength=GAP + 1) for codes in bins.codes])
    feature, code = np.nonzero(counts)
    slots = ((counts > 0).cumsum() - 1).reshape(counts.shape)
    starts, fullest = feature.searchsorted(np.arange(features)), counts.argmax(axis=1)
    rows, own = np.nonzero(fullest.astype(np.uint8) != bins.codes.T)
    columns, offsets = slots[own, bins.codes[own, rows]], rows.searchsorted(np.arange(len(examples) + 1))
    parts = np.ones(len(rows), np.int64), columns.astype(np.int32), offsets.astype(np.int32)
    members = sparse.csr_array(parts, (len(examples), len(code)))

    runs = []
    for span in np.split(np.arange(len(code)), starts[1:]):
        runs += [span, np.roll(span, 1)] if code[span[-1]] == GAP and len(span) > 2 else [span]
    scan, lengths = np.concatenate(runs), np.array([len(run) for run in runs])
    scan_starts, scan_ends = lengths.cumsum() - lengths, lengths.cumsum() - 1
    gaps_last = code[scan[scan_ends]] == GAP
    gaps_first = (code[scan[scan_starts]] == GAP) & ~gaps_last
    gap_slot = np.where(gaps_last, scan_ends, np.where(gaps_first, scan_starts, -1))
    return Layout(
        bins=bins,
        members=members,
        by_slot=members.T.tocsr(),
        starts=starts,
        fullest=slots[np.arange(features), fullest],
        scan=scan,
        scan_starts=scan_starts,
        feature=feature[scan],
        code=code[scan].astype(np.uint8),
        gaps_first=gaps_first.repeat(lengths),
        gap_slot=gap_slot.repeat(lengths),
    )


class Grown(NamedTuple):
    nodes: Nodes
    """Each node's value is its two sums."""
    leaves: Array
    """Trees × examples."""


def grow(layout: Layout, residuals: Array, curvatures: Array, depth: int, penalty: float) -> Grown:
    """A tree for each row of the residuals."""
    trees, examples = residuals.shape
    scale = 2**30 / np.maximum(np.abs(residuals).sum(axis=1), curvatures.sum(axis=1))[:, None]
    packed = np.rint(residuals * scale).astype(np.int64) << 32
    packed += np.ceil(curvatures * scale).astype(np.int64)
    totals, penalties = packed.sum(axis=1), (penalty * scale).astype(np.float32) + 1e-3
    running = _running(layout, (layout.by_slot @ packed.T).T, totals)
    rows, at = np.arange(examples), np.arange(trees).repeat(examples).reshape(trees, examples)
    levels, done = list[Cuts](), 0
    while True:
        report("Growing trees")
        cuts, below = _best_cuts(layout, running, totals, penalties)
        levels.append(cuts)
        split, width = np.flatnonzero(cuts.feature >= 0), len(totals)
        if not len(split):
            break
        # An example in a leaf stays there, since no bin lies above a leaf's cut.
        children = np.arange(done + width)
        children[done + split] = done + width + 2 * np.arange(len(split))
        so_far = Cuts(*map(np.concatenate, zip(*levels, strict=True)))
        at, done = children.take(at) + layout.bins.goes_above(so_far, at, rows), done + width
        if len(levels) == depth:
            levels.append(Cuts.none(2 * len(split)))
            break
        totals = np.column_stack([below[split], totals[split] - below[split]]).ravel()
        running = _of_children(layout, running[split], totals, packed, at, done)
        penalties = penalties[split].repeat(2, axis=0)
    sums = _summed(levels, at.ravel(), (None, residuals.ravel(), curvatures.ravel()))
    nodes, order = layout.bins.assembled(levels, sums[:, 0], sums[:, 1:])
    return Grown(nodes, order.argsort().take(at))


def _running(layout: Layout, sums: Array, totals: Array) -> Array:
    """From nodes × slots to the sums at or below each entry of the scan."""
    sums[:, layout.fullest] = totals[:, None] - np.add.reduceat(sums, layout.starts, axis=1)
    running = sums.take(layout.scan, axis=1)
    running[:, layout.scan_starts[1:]] -= totals[:, None]  # so that the sums start afresh
    return running.cumsum(axis=1, out=running)


def _of_children(
    layout: Layout, parents: Array, totals: Array, packed: Array, at: Array, first: int
) -> Array:
    """Only the smaller child of each pair is added up. The children's numbers start at `first`."""
    sizes, slots = np.bincount(at.ravel(), minlength=first + len(totals))[first:], layout.members.shape[1]
    smaller = 2 * np.arange(len(parents)) + (sizes[1::2] < sizes[::2])
    wanted = np.zeros(first + len(totals), bool)
    wanted[first + smaller] = True
    chosen = np.flatnonzero(wanted.take(at))
    own = layout.members[chosen % at.shape[1]]
    own.indices += ((at.take(chosen) - first) // 2 * slots).astype(np.int32).repeat(np.diff(own.indptr))
    spread = sparse.csc_array((own.data, own.indices, own.indptr), (len(parents) * slots, len(chosen)))
    running = np.empty((len(totals), parents.shape[1]), np.int64)
    running[smaller] = added = _running(
        layout, (spread @ packed.take(chosen)).reshape(-1, slots), totals[smaller]
    )
    running[smaller ^ 1] = parents - added
    return running


def _score(packed: Array, penalties: Array) -> Array:
    """G² / (H + λ)."""
    score, curvature = (packed >> 32).astype(np.float32), packed.astype(np.int32).astype(np.float32)
    curvature += penalties
    score *= score
    score /= curvature
    return score


def _best_cuts(layout: Layout, running: Array, totals: Array, penalties: Array) -> tuple[Cuts, Array]:
    """Each node's cut, and the sums of its first branch."""
    scores = _score(running, penalties)
    scores += _score(totals[:, None] - running, penalties)
    top, nodes = scores.max(axis=1), np.arange(len(totals))
    best = (scores >= (top * (1 - _TIE))[:, None]).argmax(axis=1)
    below = running[nodes, best]
    gains = top >= _score(totals, penalties[:, 0]) * (1 + _TIE)
    split = gains & (below & _LOW_HALF > 0) & (below != totals)
    later = np.minimum(best[:, None] + np.arange(1, MOST_BINS + 2), running.shape[1] - 1)
    following = later[nodes, (running[nodes[:, None], later] != below[:, None]).argmax(axis=1)]
    gaps, first = layout.gap_slot[best], layout.gaps_first[best]
    before_gaps = running[nodes, np.maximum(gaps - 1, 0)]
    met_gaps = (gaps >= 0) & np.where(first, running[nodes, gaps] != 0, before_gaps != totals)
    cuts = Cuts(
        feature=np.where(split, layout.feature[best], LEAF),
        below=np.where(split, layout.code[best], GAP),
        above=layout.code[following],
        gaps_below=split & first,
        met_gaps=met_gaps,
    )
    return cuts, below


def _summed(levels: list[Cuts], leaves: Array, amounts: tuple[Array | None, ...]) -> Array:
    """Nodes × amounts: each one's sum over the node's examples."""
    stop = sum(len(level.feature) for level in levels)
    sums = np.column_stack([np.bincount(leaves, own, stop) for own in amounts])
    for children, parents in zip(levels[:0:-1], levels[-2::-1], strict=True):
        start = stop - len(children.feature)
        tests = start - len(parents.feature) + np.flatnonzero(parents.feature >= 0)
        sums[tests], stop = sums[start:stop:2] + sums[start + 1 : stop : 2], start
    return sums
