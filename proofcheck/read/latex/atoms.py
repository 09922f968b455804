"""Numbers, brackets, fractions, roots and cases, and what a script does to them."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from ...core.terms import ONE, ZERO, Apply, Number, Term
from ...core.types import Type
from ...syntax.greek import LETTERS
from ..cursor import MAX_DIGITS
from .arrays import applied, in_double_bars, in_single_bars, listed_array, matrix_power
from .names import EULER, iterate_in
from .nodes import LINKS, NAMES, Node, ambiguity, has_kind, refusal
from .reading import Factor, Reading, lone_factor
from .subscripts import entry_of

_MARKS = {
    "dots": ("dots leave the terms unsaid", r"write a sum such as \sum_{t=1}^T a_t"),
    "infinity": ("infinity is no number", "it can only be the end of a sum, an integral or an interval"),
}


def atom(reading: Reading, factor: Factor) -> tuple[Term, Factor]:
    """The term, and the scripts that are left."""
    node = factor.atom
    match node.kind:
        case "NUMBER":
            return _number(node), factor
        case "fenced":
            return _fenced(reading, factor)
        case "group":
            inside = [each for phrase in node.phrases for each in phrase.parts]
            if len(inside) > 1 and not factor.is_bare:
                raise ambiguity(("a script on all of this", "one on its end"), "use round brackets", factor.node)
            return reading.read(node), factor
        case "fraction":
            sign, above, below = node.parts
            if sign.text == "/" and _starts_with_d(above) and _starts_with_d(below) and len(below.letters) > 1:
                raise ambiguity(("a derivative", "a quotient"), r"write d \cdot x for a product", node)
            return Apply(sign.text, reading.read(above), reading.read(below)), factor
        case "root":
            degree, radicand = node.parts[1], reading.read(node.parts[2])
            if degree.phrases:
                return radicand ** (ONE / reading.read(degree)), factor
            return applied(reading, "sqrt", radicand), factor
        case "cases":
            return _cases(reading, node), factor
    raise refusal(*_MARKS.get(node.text, (f"unexpected `{reading.source(node)}`", "a value belongs here")), node)


def _starts_with_d(group: Node) -> bool:
    tokens = [each for each in group.walk() if not each.parts]
    return tokens[1].text == "d" and not has_kind(tokens, "SIGN", "TIMES")


def _number(node: Node) -> Term:
    if len(node.text) > MAX_DIGITS:
        raise refusal(f"a number has more than {MAX_DIGITS} digits", "write it as a power, such as 10^{2000}", node)
    if re.match(r"0\d", node.text):
        raise refusal("a number starts with a zero", "write 1000 and 0.05, with no comma or space", node)
    return Number(Fraction(node.text))


def refuse_unmatched(node: Node) -> None:
    if node.parts[0].text != node.parts[-1].text:
        raise refusal("these brackets do not match", "", node)


def arguments(reading: Reading, node: Node) -> list[Term]:
    """What stands between the commas in a bracket."""
    refuse_unmatched(node)
    kinds = [each.kind for run in node.parts[1:-1] for each in run.parts]
    if kinds and (set(kinds[1::2]) - {"COMMA"} or set(kinds[::2]) & set(LINKS) or len(kinds) % 2 == 0):
        return [reading.read(node.parts[1])]
    return list(map(reading.read, node.phrases))


def _fenced(reading: Reading, factor: Factor) -> tuple[Term, Factor]:
    node, op, sub = factor.atom, factor.bracket, factor.sub
    refuse_unmatched(node)
    if op == "inner":
        *first, last = arguments(reading, node)
        if sub and sub.letters and reading.vocabulary.type_of(weight := reading.read(sub)) == Type.MATRIX:
            last, factor = weight @ last, replace(factor, sub=None)
        return Apply(op, *first, last), factor
    if op in "([" and sub and has_kind(sub.walk(), "RELATION"):
        return listed_array(reading, factor), replace(factor, sub=None, sup=None)
    inside = reading.read(node)
    if op == "norm":
        return in_double_bars(reading, inside, factor), replace(factor, sub=None)
    if op == "Abs":
        return in_single_bars(reading, inside, node), factor
    if op not in "([{":
        return Apply(op, inside), factor
    if sub and sub.spelling == "+":
        return Apply("Max", inside, ZERO), replace(factor, sub=None)
    if factor.sup and factor.sup.spelling == "+":
        return Apply("Max", inside, ZERO), replace(factor, sup=None)
    return inside, factor


def _cases(reading: Reading, node: Node) -> Term:
    rows = [each.parts for each in node.parts if each.kind == "row"]
    term = ZERO / ZERO  # where no case applies there is no value
    for position, (value, _, run) in reversed(list(enumerate(rows, 1))):
        if run.spelling == "otherwise" and position == len(rows):
            term = reading.read(value)
        else:
            test = replace(run, parts=run.parts[1:]) if run.parts[0].kind in ("IF", "FORALL") else run
            term = reading.placed(Apply("if", reading.read(test), reading.read(value), term), node)
    return term


def is_transposed(reading: Reading, term: Term, factor: Factor) -> bool:
    script = factor.sup.spelling if factor.sup else ""
    if script not in ("T", "transpose"):
        return False
    type = reading.vocabulary.type_of(term)
    return type == Type.VECTOR or (script == "transpose" and type != Type.MATRIX)


def scripted(reading: Reading, term: Term, factor: Factor) -> Term:
    if factor.sub and (entry := entry_of(reading, term, factor.sub)) is not None:
        term, factor = entry, replace(factor, sub=None)
    if factor.sub or factor.primes:
        hint = "a coordinate is [x]_i, of a declared vector"
        raise refusal("only a name can take a subscript or a prime", hint, factor.node)
    if factor.is_factorial:
        term = Apply("factorial", term)
    if (sup := factor.sup) is None:
        return term
    type = reading.vocabulary.type_of(term)
    if type == Type.MATRIX:
        return matrix_power(reading, term, factor, sup)
    if (row := sup.unwrapped("group", "run")) and row.parts[1:] and row.parts[0].text in ("odot", "circ"):
        if type != Type.VECTOR and term.free.isdisjoint(reading.vocabulary.names - reading.vocabulary.declared):
            raise refusal("only a vector has coordinates", 'declare the name as "vector"', factor.node)
        return term ** reading.read(replace(row, parts=row.parts[1:]))
    if sup.fenced_by("["):
        raise refusal("a superscript in square brackets is not a power", "define what it stands for", factor.node)
    word = (iterate_in(sup) or sup).spelling
    if re.fullmatch("[a-zA-Z]{3,}", word) and word not in reading.vocabulary.names:
        texts = [each.text for each in sup.walk() if each.kind in (*NAMES, "OPERATOR")]
        if "".join(texts) == word and all(each not in LETTERS for each in texts):
            raise ambiguity(("a power", "a label"), r"put a label below, or write \cdot in a power", factor.node)
    was_alone, power = "T" in reading.evidence.alone, reading.read(sup)
    if word == "T" and not was_alone:  # it may be a transpose, so it does not show that T is a number
        reading.evidence.alone.discard("T")
    if term == EULER and factor.atom.kind != "fenced":
        return applied(reading, "exp", power)
    if type == Type.VECTOR:
        _check_power_of_vector(reading, term**power, factor)
    return term**power


def _check_power_of_vector(reading: Reading, term: Term, factor: Factor) -> None:
    power = term.parts[1]
    if power.free or power in (ZERO, ONE) or (factor.sup and iterate_in(factor.sup)):
        readings = "a power of each coordinate", "a term of a sequence"
        raise ambiguity(readings, r"write v^{\odot p}, or declare a sequence", factor.node)
    error = ambiguity(("a power of each coordinate", "one of the norm"), r"write v^{\odot 2} or \|v\|^2", factor.node)
    reading.evidence.powers.append(term)
    reading.doubt(error, lambda claim: not claim.has_coordinates)


def is_one_symbol(bracket: Node) -> bool:
    inside = lone_factor(bracket.phrases[0]) if len(bracket.phrases) == 1 else None
    return bool(inside and inside.atom.kind in (*NAMES, "NUMBER") and (not inside.sup or inside.sup.spelling == "*"))
