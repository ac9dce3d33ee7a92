"""Grows boosting's trees level by level, from histograms of the residuals y − p and curvatures p(1 − p).

The search rounds each example's two numbers to integers, and packs them into the halves of one int64. One
pass then adds up both, and a node's sums are exactly its parent's minus its sibling's. The leaves' values
come from the numbers before rounding.
"""

from typing import NamedTuple

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.models.examples import Examples
from core.models.tree_nodes import LEAF, Nodes
from core.models.trees.bins import MISSING_BIN, Bins, Cuts, binned

MOST_BINS, ALL_BINS = 128, 8192
"""The most bins for one feature, and for all features together."""
_TIE = 1e-6
"""Relative tolerance within which split scores are equal. The first feature and lowest threshold then win."""
_LOW_HALF = 2**32 - 1


class HistogramLayout(NamedTuple):
    """Maps every feature's bins to slots of one long histogram, so that a sparse product fills it."""

    bins: Bins
    by_slot: Matrix
    """Sparse mask of slots × examples. Each feature's fullest bin is left out, and found by subtraction."""
    strips: Array
    """The same mask as lists of slots, all of one length. An example with many slots has several strips."""
    owners: Array
    """The example that each strip belongs to."""
    starts: Array
    """The first slot of each feature."""
    fullest: Array
    """The slot of each feature's fullest bin."""
    scan: Array
    """The slots in the order of the running sum. A feature with missing values has them last, then first."""
    scan_starts: Array
    feature: Array
    code: Array
    missing_first: Array
    missing_slot: Array
    """For each entry of `scan`, the position in `scan` of its feature's missing values, or −1."""


def histogram_layout(examples: Examples) -> HistogramLayout:
    features = examples.x.shape[1]
    bins = binned(examples, min(max(ALL_BINS // features, 8), MOST_BINS))
    counts = np.array([np.bincount(codes, minlength=MISSING_BIN + 1) for codes in bins.codes])
    feature, code = np.nonzero(counts)
    slots = ((counts > 0).cumsum() - 1).reshape(counts.shape)
    starts, fullest = feature.searchsorted(np.arange(features)), counts.argmax(axis=1)
    rows, row_features = np.nonzero(fullest.astype(np.uint8) != bins.codes.T)
    columns, offsets = (
        slots[row_features, bins.codes[row_features, rows]],
        rows.searchsorted(np.arange(len(examples) + 1)),
    )
    parts = np.ones(len(rows), bool), columns.astype(np.int32), offsets.astype(np.int32)
    members = sparse.csr_array(parts, (len(examples), len(code)))
    strips, owners = _strips(members, filler=slots[0, fullest[0]])

    runs = []
    for span in np.split(np.arange(len(code)), starts[1:]):
        runs += [span, np.roll(span, 1)] if code[span[-1]] == MISSING_BIN and len(span) > 2 else [span]
    scan, lengths = np.concatenate(runs), np.array([len(run) for run in runs])
    scan_starts, scan_ends = lengths.cumsum() - lengths, lengths.cumsum() - 1
    missing_last = code[scan[scan_ends]] == MISSING_BIN
    missing_first = (code[scan[scan_starts]] == MISSING_BIN) & ~missing_last
    missing_slot = np.where(missing_last, scan_ends, np.where(missing_first, scan_starts, -1))
    return HistogramLayout(
        bins=bins,
        by_slot=members.T.tocsr().astype(np.int64),
        strips=strips,
        owners=owners,
        starts=starts,
        fullest=slots[np.arange(features), fullest],
        scan=scan,
        scan_starts=scan_starts,
        feature=feature[scan],
        code=code[scan].astype(np.uint8),
        missing_first=missing_first.repeat(lengths),
        missing_slot=missing_slot.repeat(lengths),
    )


def _strips(members: Matrix, filler: int) -> tuple[Array, Array]:
    """Cut each example's slots into strips of one length, padded with `filler`. Also returns their owners."""
    lengths = np.diff(members.indptr)
    width = int(np.clip(np.quantile(lengths, 0.9), 1, 16))
    needed = -(-lengths // width)
    strips = np.full((needed.sum(), width), filler, np.min_scalar_type(members.shape[1]))
    shifts = (needed.cumsum() - needed) * width - members.indptr[:-1]
    strips.ravel()[np.arange(members.nnz) + shifts.repeat(lengths)] = members.indices
    return strips, np.arange(len(lengths)).repeat(needed)


class Grown(NamedTuple):
    nodes: Nodes
    """The trees. Each node's value is its sum of residuals and its sum of curvatures."""
    leaves: Array
    """The leaf of each training example, as trees × examples."""


def grow(layout: HistogramLayout, residuals: Array, curvatures: Array, depth: int, penalty: float) -> Grown:
    """Grow one regression tree for each row of `residuals`, which is trees × examples."""
    trees, examples = residuals.shape
    scale = 2**30 / np.maximum(np.abs(residuals).sum(axis=1), curvatures.sum(axis=1))[:, None]
    packed = np.rint(residuals * scale).astype(np.int64) << 32
    packed += np.ceil(curvatures * scale).astype(np.int64)
    totals, penalties = packed.sum(axis=1), (penalty * scale).astype(np.float32) + 1e-3
    running = _running(layout, (layout.by_slot @ packed.T).T, totals)
    by_strip = packed.take(layout.owners, axis=1)
    at = np.arange(trees, dtype=np.min_scalar_type(trees * 2 ** (depth + 1)))[:, None].repeat(
        examples, axis=1
    )
    levels, done, tree_of = list[Cuts](), 0, np.arange(trees)
    while True:
        report("Growing trees")
        cuts, below = _best_cuts(layout, running, totals, penalties)
        levels.append(cuts)
        split, width = np.flatnonzero(cuts.feature >= 0), len(totals)
        if not len(split):
            break
        _descend(layout.bins, levels, at, tree_of)
        done, tree_of = done + width, tree_of[split].repeat(2)
        if len(levels) == depth:
            levels.append(Cuts.none(2 * len(split)))
            break
        totals = np.column_stack([below[split], totals[split] - below[split]]).ravel()
        running = _of_children(layout, running[split], totals, by_strip, at, done)
        penalties = penalties[split].repeat(2, axis=0)
    at = at.astype(np.intp)
    sums = _summed(levels, at.ravel(), (1.0, residuals.ravel(), curvatures.ravel()))
    nodes, order = layout.bins.assembled(levels, sums[:, 0], sums[:, 1:])
    return Grown(nodes, order.argsort().take(at))


def _descend(bins: Bins, levels: list[Cuts], at: Array, tree_of: Array) -> None:
    """Move the examples through the last level's tests, by updating their nodes `at` in place."""
    cuts, stop = levels[-1], sum(len(level.feature) for level in levels)
    split, start = np.flatnonzero(cuts.feature >= 0), stop - len(cuts.feature)
    if len(split) * (at.shape[1] + 30_000) < 40 * at.size:
        # While the tests are few, putting each to all examples is faster than looking up each example's test.
        for place, node in enumerate(split.tolist()):
            own, shift = at[tree_of[node]], cuts.missing_below[node]
            above = bins.codes[cuts.feature[node]] + shift > cuts.below[node] + shift
            own += (own == start + node) * (above + at.dtype.type(stop + 2 * place - start - node))
        return
    # An example in a leaf stays there, since no bin lies above a leaf's cut.
    children, nodes = np.arange(stop), at.astype(np.intp)
    children[start + split] = stop + 2 * np.arange(len(split))
    so_far = Cuts(*map(np.concatenate, zip(*levels, strict=True)))
    at[:] = children.take(nodes) + bins.goes_above(so_far, nodes, np.arange(at.shape[1]))


def _running(layout: HistogramLayout, sums: Array, totals: Array) -> Array:
    """Turn each node's histogram into running sums within each feature, in the order of `layout.scan`."""
    sums[:, layout.fullest] += totals[:, None] - np.add.reduceat(sums, layout.starts, axis=1)
    running = sums.take(layout.scan, axis=1)
    running[:, layout.scan_starts[1:]] -= totals[:, None]  # so that the sums start afresh
    return running.cumsum(axis=1, out=running)


def _of_children(
    layout: HistogramLayout, parents: Array, totals: Array, packed: Array, at: Array, first: int
) -> Array:
    """The running sums of the next level's nodes, whose numbers start at `first`.

    Only the smaller of two siblings is summed. The other is its parent minus it. `packed` is trees × strips.
    """
    slots = layout.by_slot.shape[0]
    sizes = np.bincount(at[:, ::16].ravel(), minlength=first + len(totals))[first:]  # a sample is enough
    smaller = 2 * np.arange(len(parents)) + (sizes[1::2] < sizes[::2])
    wanted = np.zeros(first + len(totals), bool)
    wanted[first + smaller] = True
    strip_nodes, width = at.take(layout.owners, axis=1), layout.strips.shape[1]
    chosen = np.flatnonzero(wanted.take(strip_nodes))
    offsets = ((np.arange(len(wanted)) - first) >> 1) * slots
    places = offsets.take(strip_nodes.take(chosen)).repeat(width)
    places += layout.strips.take(chosen if len(at) == 1 else chosen % len(layout.owners), axis=0).ravel()
    sums = np.zeros((len(parents), slots), np.int64)
    np.add.at(sums.ravel(), places, packed.take(chosen).repeat(width))
    running = np.empty((len(totals), parents.shape[1]), np.int64)
    running[smaller] = added = _running(layout, sums, totals[smaller])
    running[smaller ^ 1] = parents - added
    return running


def _score(packed: Array, penalties: Array) -> Array:
    """The split score G² / (H + λ), from packed sums of residuals G and curvatures H."""
    score, curvature = (packed >> 32).astype(np.float32), packed.astype(np.int32).astype(np.float32)
    curvature += penalties
    score *= score
    score /= curvature
    return score


def _best_cuts(
    layout: HistogramLayout, running: Array, totals: Array, penalties: Array
) -> tuple[Cuts, Array]:
    """Each node's best cut, and the packed sums of the examples on its first branch."""
    scores = _score(running, penalties)
    scores += _score(totals[:, None] - running, penalties)
    top, nodes = scores.max(axis=1), np.arange(len(totals))
    best = (scores >= (top * (1 - _TIE))[:, None]).argmax(axis=1)
    below = running[nodes, best]
    gains = top >= _score(totals, penalties[:, 0]) * (1 + _TIE)
    split = gains & (below & _LOW_HALF > 0) & (below != totals)
    later = np.minimum(best[:, None] + np.arange(1, MOST_BINS + 2), running.shape[1] - 1)
    following = later[nodes, (running[nodes[:, None], later] != below[:, None]).argmax(axis=1)]
    missing, first = layout.missing_slot[best], layout.missing_first[best]
    before_missing = running[nodes, np.maximum(missing - 1, 0)]
    saw_missing = (missing >= 0) & np.where(first, running[nodes, missing] != 0, before_missing != totals)
    cuts = Cuts(
        feature=np.where(split, layout.feature[best], LEAF),
        below=np.where(split, layout.code[best], MISSING_BIN),
        above=layout.code[following],
        missing_below=split & first,
        saw_missing=saw_missing,
    )
    return cuts, below


def _summed(levels: list[Cuts], leaves: Array, amounts: tuple[Array | float, ...]) -> Array:
    """Sum each of `amounts` over the examples under every node, as nodes × amounts."""
    stop = sum(len(level.feature) for level in levels)
    sums = np.zeros((stop, len(amounts)), order="F")
    for column, amount in zip(sums.T, amounts, strict=True):
        np.add.at(column, leaves, amount)
    for children, parents in zip(levels[:0:-1], levels[-2::-1], strict=True):
        start = stop - len(children.feature)
        tests = start - len(parents.feature) + np.flatnonzero(parents.feature >= 0)
        sums[tests], stop = sums[start:stop:2] + sums[start + 1 : stop : 2], start
    return sums
