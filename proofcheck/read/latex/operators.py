"""Sums, functions, means and gradients: how much of what follows is the argument."""

from __future__ import annotations

import re
from contextlib import nullcontext
from dataclasses import replace

from ...core.ops.binders import MaxOver, MinOver
from ...core.randomness import exposed
from ...core.terms import ONE, ZERO, Apply, Name, Term
from ...core.types import Type
from ..synonyms import covariance
from .arrays import applied
from .atoms import arguments, is_one_symbol, scripted
from .doubts import if_alone, unless_alone
from .names import as_name, named
from .nodes import ambiguity, refusal
from .reach import OF_ONE_NUMBER, check_end_of_mean, function_argument, mean_argument, needs_brackets, over
from .reading import Factor, factor_of
from .row import BRACKETS, Row
from .spellings import OF_ONE_MATRIX
from .subscripts import size_in

_EXTREMES = {"Max": MaxOver, "sup": MaxOver, "Min": MinOver, "inf": MinOver}
_EIGENVALUES = {("lambda", "min"): "eig_min", ("lambda", "max"): "eig_max", ("sigma", "max"): "opnorm"}
_LONE_VARIANCE = re.compile(r"(?<![\w\\^])V\[\\?[A-Za-z]+(?:_\w)?\]")


def operator_in(row: Row, factor: Factor) -> str:
    text, following = factor.atom.text, row.factor
    if factor.atom.kind == "OPERATOR":
        return text
    if op := _eigenvalue_in(row, factor):
        return op
    if op := _moment_in(row, factor):
        error = ambiguity((f"the built-in {op}", f"a number {text}"), "rename the number", factor.node)
        row.reading.doubt(error, if_alone(text))
        return op
    if text not in ("E", "P") or text in row.vocabulary.names or text in row.reading.bound:
        return ""
    if factor.atom.kind == "BOLD" or (following and following.bracket in BRACKETS):
        return text
    if text == "P" or following is None:
        return ""
    reading, letters = row.reading, {each for node in row.to_next_sign() for each in node.letters}
    error = ambiguity(("a mean", "a product with a number E"), r'write \mathbb{E}, or declare E as "real"', factor.node)
    is_before_random = any(each.partition("_")[0] in letters or each in letters for each in row.vocabulary.random)
    reading.doubt(error, if_alone("E") if is_before_random else unless_alone("E"))
    return text if is_before_random else ""


def _eigenvalue_in(row: Row, factor: Factor) -> str:
    """\\lambda_{\\min}(A) and its kin."""
    op = _EIGENVALUES.get((factor.atom.text, factor.sub.spelling.lower() if factor.sub else ""), "")
    if not op or not (bracket := row.factor) or bracket.bracket not in ("(", "[") or len(bracket.atom.phrases) != 1:
        return ""
    has_arrays = row.vocabulary.matrices or row.vocabulary.vectors
    return op if has_arrays and row.vocabulary.type_of(row.reading.read(bracket.atom)) == Type.MATRIX else ""


def _moment_in(row: Row, factor: Factor) -> str:
    """Cov(X, Y), and V[X] for a random X. By itself, V[X + Y] may be a product."""
    text, bracket = factor.atom.text, row.factor
    if not bracket or not factor.is_bare or text in row.vocabulary.names or text in row.reading.bound:
        return ""
    if text in ("Cov", "cov") and bracket.bracket in BRACKETS and len(bracket.atom.phrases) == 2:
        return "Cov"
    if text != "V" or bracket.bracket != "[" or bracket.atom.letters.isdisjoint(row.vocabulary.random):
        return ""
    return "Var" if is_one_symbol(bracket.atom) or _LONE_VARIANCE.search(row.reading.formula) else ""


def operated(row: Row, op: str, factor: Factor) -> tuple[Term, Factor]:
    """The term, and the scripts that are left to apply to it."""
    none_left, spelling = Factor(factor.node, factor.atom), row.reading.source(factor.atom)
    if factor.primes or factor.is_factorial:
        raise refusal(f"`{spelling}` lacks an operand", "", factor.node)
    if (op == "inf" or (op == "Min" and factor.sub)) and (function := _minimised(row, factor)):
        if op == "Min":
            _check_end_of_minimum(row, factor)
        return Apply("infimum", Name(function)), none_left
    if op in ("E", "P", "Var") and (names := _averaged_over(row, factor)):
        return _full_mean(row, op, factor, names)
    if op in ("Sum", "Product") or (op in _EXTREMES and factor.sub):
        return over(row, _EXTREMES[op].name if op in _EXTREMES else op, factor), none_left
    if op in _EIGENVALUES.values() and factor.atom.kind != "OPERATOR":
        return scripted(row.reading, _function(row, op, none_left), replace(factor, sub=None)), none_left
    if op == "indicator" and (size := _size_of_ones(row, factor)) is not None:
        return Apply("ones", size), replace(factor, sub=None)
    if op == "indicator" and factor.sub and not factor.sup:
        return Apply("if", row.reading.read(factor.sub), ONE, ZERO), none_left
    if op in (*OF_ONE_NUMBER, *OF_ONE_MATRIX):
        return _function(row, op, factor), none_left
    if not factor.is_bare and not (op == "grad" and _is_by_own_argument(row, factor)):
        hint = "there are no conditional expectations or partial derivatives; if it is the full one, drop the script"
        raise refusal(f"`{spelling}` cannot take a script", hint, factor.node)
    if op == "grad":
        return _gradient(row, factor)
    if bracket := row.take_bracket():
        return _bracketed(row, op, factor, bracket), bracket
    if op == "E":
        return Apply(op, mean_argument(row, factor)), none_left
    raise refusal(f"`{spelling}` needs its arguments in brackets", "", factor.node)


def _size_of_ones(row: Row, factor: Factor) -> Term | None:
    """Before a bracket, a bold 1 is an indicator."""
    if factor.sub:
        return size_in(row.reading, factor.sub)
    return None if factor.is_bare and row.factor and row.factor.bracket in BRACKETS else row.vocabulary.only_size


def _averaged_over(row: Row, mean: Factor) -> set[str]:
    """The X and Y of \\mathbb{E}_{X,Y}."""
    names = {each.name for each in mean.sub.phrases} if mean.sub else set()
    return names if names <= row.vocabulary.random else set()


def _full_mean(row: Row, op: str, factor: Factor, names: set[str]) -> tuple[Term, Factor]:
    term, left = operated(row, op, replace(factor, sub=None))
    if not names.issuperset(row.vocabulary.random & exposed(term.parts[0])) or names.isdisjoint(term.free):
        readings = "the full mean", "a conditional one"
        raise ambiguity(
            readings, "there are no conditional expectations; for the full one, drop the script", factor.node
        )
    return term, left


def _bracketed(row: Row, op: str, factor: Factor, bracket: Factor) -> Term:
    if op == "Cov":
        with row.reading.under_mean():
            pair = arguments(row.reading, bracket.atom)
        if len(pair) != 2:
            raise refusal("a covariance takes two arguments", "part them with a comma", bracket.node)
        return covariance(*pair)
    if op not in ("E", "P", "Var", "indicator"):
        return Apply(_EXTREMES[op].joins if op in _EXTREMES else op, *arguments(row.reading, bracket.atom))
    with row.reading.under_mean() if op != "indicator" else nullcontext():
        inside = row.reading.read(bracket.atom)
    if op == "E":
        check_end_of_mean(row, factor, bracket, inside)
    has_power = bracket.sup and bracket.sup.spelling not in ("T", "transpose")
    if op == "E" and has_power and (bracket.bracket != "[" or needs_brackets(inside)):
        hint = r"write \mathbb{E}[(...)^2] or (\mathbb{E}[...])^2"
        raise ambiguity(("the mean of a power", "a power of the mean"), hint, factor.node, bracket.node)
    return Apply("if", inside, ONE, ZERO) if op == "indicator" else Apply(op, inside)


def _function(row: Row, op: str, factor: Factor) -> Term:
    reading = row.reading
    if factor.sup and factor.sup.spelling.startswith(("-", "(")):
        raise ambiguity(("a power", "an inverse or an iterate"), "put the power after a bracket", factor.node)
    if bracket := row.take_bracket():
        if op == "trace" and bracket.sup and not (is_one_symbol(bracket.atom) and bracket.sup.spelling.isdigit()):
            readings = "a power of the trace", "the trace of a power"
            raise ambiguity(
                readings, r"write (\operatorname{tr} A)^2 or \operatorname{tr}(A^2)", factor.node, bracket.node
            )
        if bracket.is_factorial or (bracket.sup and op == "log" and not is_one_symbol(bracket.atom)):
            readings = "that the last sign is outside the function", "that it is inside"
            raise ambiguity(readings, r"write \log^2(x) or \log(x^2)", factor.node, bracket.node)
        term = applied(reading, op, *arguments(reading, bracket.atom))
    elif (group := row.factor) and group.atom.kind == "group" and group.is_bare:
        term = applied(reading, op, reading.read(row.take().parts[0]))
    else:
        term = applied(reading, op, function_argument(row, factor))
    if factor.sub and op == "log":
        term, factor = term / Apply(op, reading.read(factor.sub)), replace(factor, sub=None)
    term = scripted(reading, term, factor)
    return scripted(reading, term, bracket) if bracket else term


def _take_function(row: Row) -> str:
    name = (factor := row.factor) and as_name(factor)
    term = named(row.reading, name)[0] if name and not name.sup else None
    if not isinstance(term, Name) or term.name not in row.vocabulary.functions:
        return ""
    row.take()
    return term.name


def _minimised(row: Row, factor: Factor) -> str:
    """The F of \\inf F, or of \\inf_x F(x) over all of space."""
    start, under = row.at, re.fullmatch(r"(\w+?)(?:inR\^[a-zA-Z])?", factor.sub.spelling) if factor.sub else None
    if (under or factor.is_bare) and not factor.sup and (function := _take_function(row)):
        point = row.take_bracket(("(",))
        if not under and not point:
            return function
        if under and point and point.is_bare and [each.name for each in point.atom.phrases] == [under[1]]:
            return function
    row.at = start
    return ""


def _check_end_of_minimum(row: Row, minimum: Factor) -> None:
    point = factor_of(row.last).atom.letters
    if row.kind not in ("", "SIGN") or any(each.letters & point for each in row.nodes[row.at :]):
        readings = "the minimum of the function alone", "that of all that follows"
        raise ambiguity(readings, "put the minimum in brackets", minimum.node, row.nodes[-1])


def _is_by_own_argument(row: Row, gradient: Factor) -> bool:
    """As in \\nabla_x F(x_t)."""
    points = [each for node in row.nodes[row.at + 1 : row.at + 2] if node.parts for each in node.parts[0].phrases]
    stems = [each.parts[0].parts[0].text for each in points if len(each.parts) == 1 and each.parts[0].parts]
    return bool(gradient.sub and not gradient.sup and stems == [gradient.sub.name])


def _gradient(row: Row, factor: Factor) -> tuple[Term, Factor]:
    if (function := _take_function(row)) and (point := row.take_bracket(("(",))):
        return Apply("grad", Name(function), *arguments(row.reading, point.atom)), point
    hint = r'write \nabla F(x), and declare F as "function"'
    raise refusal("a gradient takes an unknown function and a point", hint, factor.node)
