"""The gradient of a function that is defined as a weighted sum of others."""

from __future__ import annotations

from dataclasses import replace

from ...core.terms import Apply, Term
from .atoms import Atom, letters_in
from .chains import Chain
from .elaboration import NUMBER, VECTOR, Elaboration
from .trees import Tree
from .usage import letter
from .vocabulary import Vocabulary


def gradient_of_definition(chain: Chain, at: int, vocabulary: Vocabulary) -> list[Term]:
    """Only if the paper takes the gradient of each function in it, since the others may have none."""
    reader, sides = Elaboration(vocabulary, chain.formula), [vocabulary.tree(each) for each in chain.sides[at : at + 2]]
    point = sides[0].parts[0] if sides[0].kind == "call" and len(sides[0].parts) == 1 else None
    if point is None or reader.shape(point) != VECTOR or any(reader.shape(each) != NUMBER for each in sides):
        return []
    left, right = (_differentiated(each, point, vocabulary) for each in sides)
    if left is None or right is None:
        return []
    term = Apply("==", reader.read(left, VECTOR), reader.read(right, VECTOR))
    return [] if reader.doubts else [term]


def _differentiated(tree: Tree, point: Tree, vocabulary: Vocabulary) -> Tree | None:
    moving = [each for each in tree.parts if point.head.text in letters_in(each.row)]
    if tree.kind == "call":
        is_direct = moving == list(tree.parts[:1]) and moving[0].row == point.row
        is_smooth = letter(tree.head) in vocabulary.paper_usage.differentiated
        return (
            replace(tree, kind="gradient", row=(Atom("OPERATOR", "grad"), *tree.row))
            if is_direct and is_smooth
            else None
        )
    is_linear = tree.kind in ("add", "neg", "bracket", "mean") or (tree.kind, tree.head.text) == ("over", "Sum")
    is_scaled = (tree.kind == "mul" and len(moving) == 1) or (tree.kind == "div" and moving == [tree.parts[0]])
    if not (is_linear or is_scaled) or point.head.text in letters_in((*tree.head.sub, *tree.head.sup)):
        return None
    parts = [_differentiated(e, point, vocabulary) if is_linear or e in moving else e for e in tree.parts]
    return None if None in parts else replace(tree, parts=tuple(filter(None, parts)))
