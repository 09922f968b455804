"""Sums, functions, means and gradients: how much of what follows is the argument."""

from __future__ import annotations

import re
from contextlib import nullcontext
from dataclasses import replace

from ...core.ops.binders import MaxOver, MinOver
from ...core.terms import ONE, ZERO, Apply, Name, Term
from ...core.traverse import rewrite
from ...core.types import Type
from ..synonyms import covariance
from .arrays import applied
from .atoms import arguments, is_one_symbol, refuse_unmatched, scripted
from .doubts import if_alone, unless_alone
from .fields import at_time, conditional_in, field_in, full_or_conditional
from .integrals import integral
from .laws import law_in
from .nodes import Node, ambiguity, refusal
from .objects import derivative, object_in, set_in, take_function
from .optimality import ARGMIN, PARTIAL
from .orders import is_built_in
from .ranges import Span, integers_in, refuse_index_in_limit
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
    if text == "Gamma" and is_built_in(row.reading, factor, following):
        return text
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
    if (op == "inf" or (op == "Min" and factor.sub)) and (function := _minimised(row, factor)) is not None:
        if op == "Min":
            _check_end_of_minimum(row, factor)
        return Apply("infimum", function), none_left
    if op in ("E", "P", "Var") and factor.sub and not factor.sup:
        return _with_a_subscript(row, op, factor, factor.sub)
    if op in ("argmin", "argmax", "partial"):
        raise refusal(f"`{spelling}` gives a set, and not a value", PARTIAL if op == "partial" else ARGMIN, factor.node)
    if op == "Integral":
        return integral(row, factor), none_left
    if op == "grad":
        return derivative(row, factor)
    if op in _EXTREMES and factor.sub and any(set_in(row.reading, e.parts[-1]) is not None for e in factor.sub.phrases):
        hint = r"name a point, and assume x \in \arg\min_{y \in K} F(y), or state a bound for all y \in K"
        raise refusal("an extreme over a convex set has no form", hint, factor.node)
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
    if not factor.is_bare:
        raise refusal(f"`{spelling}` cannot take a script", "put a power after the bracket", factor.node)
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


def _with_a_subscript(row: Row, op: str, factor: Factor, sub: Node) -> tuple[Term, Factor]:
    """It may name all that is random, an index with its law, or a time."""
    vocabulary, bare = row.vocabulary, replace(factor, sub=None)
    if op == "E" and (draw := sub.unwrapped("group", "run")) and [each.text for each in draw.parts[1:-1]] == ["~"]:
        return _average(row, bare, draw)
    random = vocabulary.random - vocabulary.filtrations
    over = [object_in(row.reading, each, random) for each in sub.phrases]
    field = None if over and None not in over else at_time(row.reading, factor)
    term, left = operated(row, op, bare)
    if term.op != op:
        raise refusal("this mean is given two things", "drop its subscript, and list both after the bar", factor.node)
    if field is not None:
        return Apply(f"{op}_given", *term.parts, field), left
    rest = rewrite(term.parts[0], lambda part: Name("#") if part in over else None)
    if vocabulary.is_random(rest) or "#" not in rest.free:
        raise full_or_conditional(factor)
    return term, left


def _average(row: Row, mean: Factor, draw: Node) -> tuple[Term, Factor]:
    """\\mathbb{E}_{i \\sim [n]} binds i, and leaves all else as it is."""
    reading, index, law = row.reading, draw.parts[0].name, draw.parts[2]
    ends = integers_in(reading, law) or (found.parts if (found := law_in(reading, law)).op == "UniformInt" else ())
    if not index or not ends or index in row.vocabulary.random or not (bracket := row.take_bracket(("[",))):
        hint = r"write \mathbb{E}_{i \sim \mathrm{Unif}([n])}[...] with a new i, or assume the law and drop the script"
        raise refusal("this mean is not over a uniform index of its own", hint, mean.node)
    with reading.binding([index]):
        body = reading.read(bracket.atom)
    if index not in body.free or (bracket.sup and needs_brackets(body)):
        raise refusal(f"this is not clearly a mean over {index}", "write it as a sum", mean.node, bracket.node)
    refuse_index_in_limit(span := Span(index, *ends[:2]), draw)
    return span.under("Sum", body) / (span.high if span.low == ONE else span.high - span.low + 1), bracket


def _bracketed(row: Row, op: str, factor: Factor, bracket: Factor) -> Term:
    if conditional := conditional_in(bracket.atom):
        refuse_unmatched(bracket.atom)
        with row.reading.under_mean():
            before = conditional.parts[0]
            operands = map(row.reading.read, before.parts[::2] if op == "subgaussian" else [before])
            return Apply(f"{op}_given", *operands, field_in(row.reading, conditional.parts[2]))
    if op == "known" and len(phrases := bracket.atom.phrases) == 2:
        return Apply(op, row.reading.read(phrases[0]), field_in(row.reading, phrases[1]))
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


def _minimised(row: Row, factor: Factor) -> Term | None:
    """The F of \\inf F, or of \\inf_x F(x) over all of space."""
    start, under = row.at, re.fullmatch(r"(\w+?)(?:inR\^[a-zA-Z])?", factor.sub.spelling) if factor.sub else None
    if (under or factor.is_bare) and not factor.sup and (function := take_function(row)) is not None:
        point = row.take_bracket(("(",))
        if not under and not point:
            return function
        if under and point and point.is_bare and [each.name for each in point.atom.phrases] == [under[1]]:
            return function
    row.at = start
    return None


def _check_end_of_minimum(row: Row, minimum: Factor) -> None:
    point = factor_of(row.last).atom.letters
    if row.kind not in ("", "SIGN") or any(each.letters & point for each in row.nodes[row.at :]):
        readings = "the minimum of the function alone", "that of all that follows"
        raise ambiguity(readings, "put the minimum in brackets", minimum.node, row.nodes[-1])
