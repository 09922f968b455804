"""Functions and convex sets where they stand as objects: under \\nabla, and in the subscripts of \\Pi, prox and D."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

from ...core.terms import ONE, Apply, Call, Item, Name, Term
from ...core.types import Type
from .atoms import arguments
from .names import as_name, label_of, named, stem_of
from .nodes import NAMES, Node, ambiguity, has_kind, refusal
from .reading import Factor, Reading, lone_factor
from .row import BRACKETS, Row
from .spellings import DIVERGENCES, PROJECTIONS


def object_in(reading: Reading, node: Node | None, names: Set[str]) -> Term | None:
    """One of these names or a term of it, if that is all that stands there."""
    if not (factor := node and lone_factor(node)) or not (factor := as_name(factor)):
        return None
    stem = stem_of(reading.vocabulary, factor).partition("_")[0]
    if stem not in {each.partition("_")[0] for each in names}:
        return None
    term, left = named(reading, factor)
    is_one = isinstance(term, Name | Item) and term.name in names and left.is_bare
    return reading.placed(term, factor.node) if is_one else None


def function_in(reading: Reading, node: Node | None) -> Term | None:
    vocabulary = reading.vocabulary
    return object_in(reading, node, (vocabulary.functions | vocabulary.families).difference(reading.bound))


def set_in(reading: Reading, node: Node | None) -> Term | None:
    return object_in(reading, node, reading.vocabulary.sets)


def take_function(row: Row) -> Term | None:
    if not row.factor or (function := function_in(row.reading, row.factor.node)) is None:
        return None
    row.take()
    is_family = isinstance(function, Name) and function.name in row.vocabulary.families
    if is_family and (index := row.take_bracket(("[",))):
        return Item(function, *arguments(row.reading, index.atom))
    return function


def at_point(reading: Reading, function: Term, bracket: Factor) -> list[Term]:
    """The function and its arguments. In f(x; \\xi), the last picks one of a family."""
    given, vocabulary = arguments(reading, bracket.atom), reading.vocabulary
    if not isinstance(function, Name) or function.name not in vocabulary.unknowns:
        return [function, *given]
    name, count = function.name, vocabulary.indices_of(function.name)
    if count and len(given) == 1:
        hint = rf"write {name}_i(x), or define the average as F(y) = \frac1n \sum_i {name}_i(y)"
        raise refusal(f"{name} is a family of functions, and has no index here", hint, bracket.node)
    integers = {*vocabulary.integers, *reading.bound}
    if given[1:] and (len(given) != count + 1 or not all(each.free <= integers for each in given[1:])):
        hint = f'for {name}(x; xi), declare {name} as "function[n]" and xi as "random int"'
        raise refusal(f"a second argument of {name} must be an integer that picks one of a family", hint, bracket.node)
    return [Item(function, *given[1:]), given[0]] if count and given else [function, *given]


def value_of(reading: Reading, function: Name | Item, factor: Factor, bracket: Factor) -> tuple[Term, Factor]:
    """The term, and the scripts that are left. `factor` has those on the function's name."""
    vocabulary = reading.vocabulary
    if factor.sup and (factor.sup.spelling != "2" or bracket.sup or vocabulary.unknowns.get(function.name) is Type.MAP):
        raise ambiguity(("a power", "an inverse or an iterate"), f"write {function.name}(x)^2", factor.node)
    if function.name in vocabulary.norms:
        reading.evidence.notations.add("named norm")
    return Call(*at_point(reading, function, bracket)), replace(bracket, sup=factor.sup or bracket.sup)


def derivative(row: Row, factor: Factor) -> tuple[Term, Factor]:
    """A gradient or a Hessian, and the scripts that are left."""
    is_by_own_argument = not factor.sub or _first_argument(row) == factor.sub.name != ""
    if not is_by_own_argument or (factor.sup and factor.sup.spelling != "2"):
        hint = r"there are no partial derivatives; write \nabla F(x), [\nabla F(x)]_i or \nabla^2 F(x)"
        raise refusal(f"`{row.reading.source(factor.atom)}` cannot take this script", hint, factor.node)
    if (function := take_function(row)) is not None and (point := row.take_bracket(("(",))):
        return Apply("hessian" if factor.sup else "grad", *at_point(row.reading, function, point)), point
    hint = r'write \nabla F(x), and declare F as "function"'
    raise refusal("a gradient takes an unknown function and a point", hint, factor.node)


def _first_argument(row: Row) -> str:
    """Its letter, as the x of \\nabla_x F(x_t)."""
    points = [each for node in row.nodes[row.at + 1 : row.at + 2] if node.parts for each in node.parts[0].phrases]
    return points[0].parts[0].parts[0].text if points and len(points[0].parts) == 1 and points[0].parts[0].parts else ""


def of_an_object(row: Row, factor: Factor) -> tuple[Term, Factor] | None:
    """A projection, a proximal map, a divergence, a diameter or a distance, unless the claim has such a name."""
    reading, vocabulary, word, sub = row.reading, row.vocabulary, factor.atom.text, factor.sub
    whole = f"{word}_{label_of(sub)}" if sub else word
    if factor.atom.kind not in (*NAMES, "OPERATOR") or vocabulary.spelling(whole) in vocabulary.names:
        return None
    if not (bracket := row.factor):
        return None
    if word == "diam" and factor.is_bare and (points := set_in(reading, bracket.node)) is not None:
        return Apply("diameter", points), Factor(row.take(), factor.atom)
    if bracket.bracket not in BRACKETS:
        return None
    if word in PROJECTIONS and (points := set_in(reading, sub)) is not None:
        term = Apply("proj", points, *arguments(reading, bracket.atom))
    elif word in DIVERGENCES and bracket.atom.phrases[1:] and (function := function_in(reading, sub)) is not None:
        term = Apply("bregman", function, *arguments(reading, bracket.atom))
    elif word in ("prox", "Prox") and sub and word not in vocabulary.names:
        function, step = _scaled_function(reading, sub)
        term = Apply("prox", function, *arguments(reading, bracket.atom), step)
    elif word in ("diam", "dist") and not sub and bracket.atom.phrases:
        if (points := set_in(reading, bracket.atom.phrases[-1])) is None:
            return None
        term = _size_or_distance(reading, word, points, bracket)
        if factor.sup and factor.sup.spelling == "2" and not bracket.sup:
            factor, bracket = replace(factor, sup=None), replace(bracket, sup=factor.sup)
    else:
        return None
    if factor.sup or factor.primes or factor.is_factorial:
        hint = r"write \Pi_K(x), \operatorname{prox}_{\eta h}(x) or D_\psi(x, y), and a power after the bracket"
        raise refusal(f"`{reading.source(factor.atom)}` cannot take this script", hint, factor.node)
    row.take()
    return term, bracket


def _size_or_distance(reading: Reading, word: str, points: Term, bracket: Factor) -> Term:
    match word, arguments(reading, bracket.atom):
        case "diam", [_]:
            return Apply("diameter", points)
        case "dist", [x, _]:
            return Apply("norm", x - Apply("proj", points, x))
    hint = r"write \operatorname{diam}(K) or \operatorname{dist}(x, K)"
    raise refusal(f"wrong number of arguments for {word}", hint, bracket.node)


def _scaled_function(reading: Reading, sub: Node) -> tuple[Term, Term]:
    """The function and the step in h, \\eta h, h/L or \\eta h/L."""
    hint = r'write \operatorname{prox}_{\eta h}(x), and declare h as "convex function"'
    if len(sub.phrases) > 1:
        raise ambiguity(("that the number is the step", "that it is its inverse"), hint, sub)
    row = sub.phrases[0] if sub.phrases else sub
    parts, below = (row.parts[:-2], row.parts[-1]) if has_kind(row.parts[-2:-1], "SLASH") else (row.parts, None)
    function = function_in(reading, parts[-1]) if row.kind == "terms" and parts else None
    if function is None or has_kind(parts, "SIGN"):
        raise refusal("a proximal map takes a step times a function", hint, sub)
    above = parts[:-2] if has_kind(parts[-2:-1], "TIMES") else parts[:-1]
    step = reading.read(replace(row, parts=above)) if above else ONE
    return function, step / reading.read(replace(row, parts=(below,))) if below else step
