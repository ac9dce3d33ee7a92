"""A tree as the diagram draws it, and each leaf's path in words."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.base.formatting import number
from core.base.frozen import Array
from core.features.group import Schema
from core.models.displays import Branch, TreeDiagram, TreeNode
from core.models.tree_nodes import Nodes
from core.models.trees.questions import Question

_OPEN_NODES = 12
"""A test starts out open if its children are among so many of the earliest nodes."""


class Contents(NamedTuple):
    """What a box says of the examples in a node."""

    verdict: str
    detail: str
    """Like `verdict`, it is shown only in a leaf."""
    shares: Array


def class_shares(tree: Nodes, classes: tuple[str, ...], node: int) -> Contents:
    """For a tree whose values are class shares."""
    shares, size = tree.value[node], tree.size[node]
    detail = f"{number(shares.max() * size, 4)} of {number(size, 4)}" if size else "no examples"
    return Contents(classes[shares.argmax()], detail, shares if size else np.zeros(0))


def diagram(tree: Nodes, schema: Schema, contents: Callable[[int], Contents], note: str) -> TreeDiagram:
    def box(node: int) -> TreeNode:
        own, child = contents(node), int(tree.first[node])
        if child < 0:
            return TreeNode(*own)
        question = Question.at(tree, node, schema)
        (name, test), answers = question.asked(), list(question.answers())
        if tree.met_gaps[node] and not np.isinf(question.threshold):
            answers[tree.gap[node]] += ", or missing"
        size = number(tree.size[node], 4)
        title, detail = (
            (name, f"{test}? ({size})")
            if test
            else (f"{name}?", f"{size} {'item' if size == '1' else 'items'}")
        )
        branches = [Branch(answer, child + side) for side, answer in enumerate(answers)]
        return TreeNode(title, detail, own.shares, branches, open_at_first=child < _OPEN_NODES)

    return TreeDiagram(box, tree.path, note)


def conditions(tree: Nodes, schema: Schema, node: int) -> str:
    """What is true of the items that reach a node."""
    said: list[str] = []
    while node:
        parent = int(np.where(tree.first <= node, tree.first, -1).argmax())
        question, branch = Question.at(tree, parent, schema), node - int(tree.first[parent])
        gaps = tree.met_gaps[parent] and tree.gap[parent] == branch and not np.isinf(question.threshold)
        said.insert(0, question.outcome(branch) + (" (or missing)" if gaps else ""))
        node = parent
    return ", ".join(said) or "every item"
