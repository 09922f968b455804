"""Terms as LaTeX that needs no more than amsmath and amssymb. Braces keep the groupings that need no bracket."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from ..core.operations import OPERATIONS, Latex, binder_of
from ..core.ops.calculus import RANGED
from ..core.ops.logic import RELATIONS
from ..core.ops.orders import ORDERS
from ..core.points import Norm, written
from ..core.terms import ONE, ZERO, Apply, Bind, Call, Item, Name, Number, Over, Term, is_internal
from ..core.traverse import substitute, subterms, unused_name
from ..core.types import Type
from .conventions import COUNTERS, TIMES, is_counted_by, letter_of, suggests_integers
from .greek import ACCENTS, LETTERS, SPELLINGS
from .text import decimal_text
from .witnesses import is_identity

# A sum over an index reaches to the next + or -, so it can only be the last of a product's factors.
_QUANTIFIED, _OR, _AND, _RELATION, _SUM, _OPEN, _PRODUCT, _POWER, _ATOM = range(9)
SIGNS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
_STRENGTHS = {"atom": _ATOM, "power": _POWER, "open": _OPEN, "relation": _RELATION}
_TALL = re.compile(r"\\(frac|sum|prod|binom|begin|sqrt|left|max_|min_|int_|sup_|inf_)")
_LONGEST_ROW = 12


def latex(term: Term, binding: int = _QUANTIFIED) -> str:
    text, strength = _write(term)
    return text if strength >= binding else _fenced("(", text, ")")


def pieces(term: Term) -> Iterator[str]:
    """The formula, cut at the relations, signs and connectives before which a line may break."""
    match term:
        case Apply(op, (left, right)) if op in RELATIONS:
            first, *rest = _side(right)
            yield from (*_side(left), f"{{}} {SIGNS[op]} {first}", *rest)
        case Apply("and" | "or" as op, parts):
            for position, part in enumerate(parts):
                is_bare = _write(part)[1] >= (_AND if op == "and" else _OR)
                first, *rest = pieces(part) if is_bare else [_fenced("(", latex(part), ")")]
                yield from (rf"\ \text{{{op}}}\ {first}" if position else first, *rest)
        case _:
            yield from _side(term, _QUANTIFIED)


def _side(term: Term, binding: int = _SUM) -> list[str]:
    if term.op == "+":
        return [_first_addend(term.parts[0]), *("{}" + _addend(each) for each in term.parts[1:])]
    return [latex(term, binding)]


def _write(term: Term) -> tuple[str, int]:
    match term:
        case Number(value):
            return number(value), _SUM if value < 0 else _ATOM if _is_digits(value) else _POWER
        case Name(name):
            return symbol(name), _ATOM
        case Item(parts=(sequence, *indices)) | Apply("at_time" | "pick", (sequence, *indices)):
            return _subscripted(sequence, indices), _ATOM
        case Call(name, arguments):
            return symbol(name) + _listed("(", arguments, ")"), _ATOM
        case Over():
            return _over(term)
        case Bind():
            return _bind(term)
    assert isinstance(term, Apply)
    found = _of_arrays(term) or _of_functions(term) or _of_fields(term) or _of_calculus(term) or _operator(term)
    return found or _function(term.op, term.parts)


def _subscripted(sequence: Term, indices: Iterable[Term]) -> str:
    base, script = latex(sequence), ", ".join(map(latex, indices))
    return f"{{{base}}}_{{{script}}}" if "_{" in base else f"{base}_{{{script}}}"


def _opened(term: Bind, taken: frozenset[str] = frozenset()) -> tuple[str, Term]:
    """Its variable, under a name that can be printed and is not taken, and its body."""
    name, body, type = term.bound, term.body, term.variable.type
    if is_internal(name) or name in taken:
        stem = name.strip("#").partition("@")[0]
        name = unused_name(stem if len(stem) == 1 else "y", body.free | taken)
        body = substitute(body, {term.bound: Name(name, type)})
    return name, body


def _bind(term: Bind) -> tuple[str, int]:
    (name, body), type = _opened(term), term.variable.type
    if term.op == "Lambda":
        return _fenced("(", rf"{symbol(name)} \mapsto {latex(body)}", ")"), _ATOM
    span = symbol(name) + {Type.REAL: r" \in \mathbb{R}", Type.INT: r" \in \mathbb{Z}"}.get(type, "")
    match body:
        case Apply("or", (Apply("not", (Apply("in" | "in_set", (Name(point), points)) as member,)), rest)):
            if point == name and type.is_array and name not in points.free:
                span, body = latex(member), rest
    return rf"\forall\, {span} : {latex(body)}", _QUANTIFIED


def _of_functions(term: Apply) -> tuple[str, int] | None:
    match term.op, term.parts:
        case "value", (function, *arguments):
            return latex(function) + _listed("(", arguments, ")"), _ATOM
        case "prox", (function, x, step):
            scaled = latex(function) if step == ONE else rf"{latex(step, _PRODUCT)} \cdot {latex(function)}"
            scaled = scaled.replace(r" \cdot ", " ") if isinstance(step, Name | Item | Number) else scaled
            return rf"\operatorname{{prox}}_{{{scaled}}}" + _listed("(", [x], ")"), _POWER
        # For a function that may not be convex, writers mean other things by the sign.
        case "subgradient", (function, x, slope) if function.type is Type.CONVEX_FUNCTION:
            return rf"{latex(slope, _SUM)} \in \partial {latex(function)}" + _listed("(", [x], ")"), _RELATION
        case "minimizes" | "minimizes_over", (function, x, *points):
            under = "".join(f"_{{{latex(each)}}}" for each in points)
            return rf"{latex(x, _SUM)} \in \operatorname{{argmin}}{under} {latex(function)}", _RELATION
        case "distance", (points, x):
            return r"\operatorname{dist}" + _listed("(", [x, points], ")"), _POWER
        case "UniformInt", (low, high) if high.free or not low.free:  # or it would seem to run downward
            return r"\operatorname{Unif}" + _fenced(r"\{", rf"{latex(low)}, \dots, {latex(high)}", r"\}"), _POWER
    return None


def _of_fields(term: Apply) -> tuple[str, int] | None:
    match term.op, term.parts:
        case "generated", parts:
            return r"\sigma" + _listed("(", parts, ")"), _POWER
        case "history", (sequence, last):
            ends = rf"{_subscripted(sequence, [ONE])}, \dots, {_subscripted(sequence, [last])}"
            return r"\sigma" + _fenced("(", ends, ")"), _POWER
        case "known", (value, field):
            return rf"{latex(value, _SUM)} \text{{ is }} {latex(field, _POWER)}\text{{-measurable}}", _RELATION
        case "independent_of", (value, field):
            return rf"{latex(value, _SUM)} \perp {latex(field, _POWER)}", _RELATION
        case op, (*operands, field) if op.endswith("_given"):
            head, (opening, closing), _ = _notation(OPERATIONS[op].word)
            is_list = field.op == "generated" and (len(field.parts) > 1 or field.parts[0].type is not Type.FIELD)
            sides = (
                ", ".join(latex(each, _OR) for each in side) for side in (operands, field.parts if is_list else [field])
            )
            return head + _fenced(opening, r" \mid ".join(sides), closing), _POWER
    return None


def _of_calculus(term: Apply) -> tuple[str, int] | None:
    match term.op, term.parts:
        case op, (bracket, *_) if op in ORDERS:
            return _function(op, (bracket,))
        case "deriv", (Bind() as function, point):
            name, body = _opened(function)
            slope = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{symbol(name)}}}" + _fenced("(", latex(body), ")")
            is_own = isinstance(point, Name) and point.name == name
            return slope if is_own else rf"\left. {slope} \right|_{{{symbol(name)} = {latex(point)}}}", _OPEN
        case "deriv", (function, point):
            return f"{latex(function)}'" + _listed("(", [point], ")"), _POWER
        case op, (Bind() as function, low, high) if op in RANGED:
            name, body = _opened(function, frozenset() if op == "Integral" else low.free | high.free)
            return _ranged(op, name, body, low, high), _OPEN
        case op, (function, low, high) if op in RANGED:
            name = unused_name("k" if op == "Series" else "x", term.free)
            return _ranged(op, name, Apply("value", function, Name(name)), low, high), _OPEN
    return None


def _ranged(op: str, name: str, body: Term, low: Term, high: Term) -> str:
    variable, start, end = symbol(name), latex(low), latex(high)
    if op == "Integral":
        return rf"\int_{{{start}}}^{{{end}}} {latex(body, _OPEN)} \,\mathrm{{d}}{variable}"
    if op == "Series":
        return rf"\sum_{{{variable}={start}}}^{{{end}}} {latex(body, _OPEN)}"
    left, right = "[("[low.type is Type.INFINITY], "])"[high.type is Type.INFINITY]
    span = rf"{variable} \in {left}{start}, {end}{right}"
    counts = {
        e.name
        for e in subterms(low, high)
        if isinstance(e, Name) and (e.type.is_whole or letter_of(e.name) in COUNTERS | TIMES)
    }
    if (left, right) == ("(", ")"):
        span = rf"{variable} \in \mathbb{{R}}"
    elif suggests_integers(name, low, high, counts, is_in_brackets=True):
        span = rf"{variable} \in \mathbb{{R}},\, {span}"
    return rf"\{op.lower()}_{{{span}}} {latex(body, _ATOM if _ends_without(body, {name}) else _OPEN)}"


def _over(term: Over) -> tuple[str, int]:
    index, low, high = symbol(term.index), latex(term.low), latex(term.high)
    if term.op == "Vector":
        return _fenced("(", latex(term.body), ")") + f"_{{{index}=1}}^{{{high}}}", _POWER
    if term.op == "Matrix" and isinstance(row := term.body, Over):
        spans = rf"{index} \in [{high}], {symbol(row.index)} \in [{latex(row.high)}]"
        return _fenced("(", latex(row.body), ")") + f"_{{{spans}}}", _POWER
    head, joins = _notation(term.op).head, binder_of(term).joins
    is_of_subset = term.body.op == "among"
    span, inside = (latex(term.body.parts[0]), term.body.parts[1]) if is_of_subset else (_span(term), term.body)
    if term.type is Type.BOOL:
        return rf"{head}\, {span} : {latex(inside)}", _QUANTIFIED
    is_unclear = joins != "+" and _ends_without(inside, {term.index})
    body = latex(inside, _ATOM if is_unclear else _OPEN)
    if joins not in ("+", "*") or is_of_subset:
        return f"{head}_{{{span}}} {body}", _OPEN
    if isinstance(term.low, Name) and term.high in (ZERO, ONE):  # or it would seem to run downward
        return rf"{head}_{{{index} \in [{low} : {high}]}} {body}", _OPEN
    return f"{head}_{{{index}={low}}}^{{{high}}} {body}", _OPEN


def _span(term: Over) -> str:
    index, low, high = symbol(term.index), latex(term.low), latex(term.high)
    if any(isinstance(each, Item) and is_counted_by(each, term.index) for each in subterms(term.body)):
        return rf"{low} \le {index} \le {high}"
    # Nothing in the formula would tell that from an interval of reals.
    is_downward = term.low.free and not term.high.free
    return rf"{index} \in [{low} : {high}]" if is_downward else rf"{index} \in \{{{low}, \dots, {high}\}}"


def _ends_without(term: Term, indices: set[str]) -> bool:
    """Whether its last factor lacks these indices, so that it would seem to stand outside their reach."""
    if isinstance(term, Over):
        return _ends_without(term.body, {*indices, term.index})
    if term.op in RANGED and term.op != "Integral" and isinstance(function := term.parts[0], Bind):
        return _ends_without(function.body, {*indices, function.bound})
    return term.op == "*" and (term.parts[1].free.isdisjoint(indices) or _ends_without(term.parts[1], indices))


def _of_arrays(term: Apply) -> tuple[str, int] | None:
    match term.op, term.parts:
        case "at", (array, *indices):
            # After the start of a row, a plain [ would open an optional argument.
            return rf"\left[{latex(array)}\right]" + f"_{{{', '.join(map(latex, indices))}}}", _ATOM
        case "@", (left, right) if left.type == Type.VECTOR:
            return f"{latex(Apply('transpose', right), _POWER)} {latex(left, _POWER)}", _PRODUCT
        case "@", (left, right):
            return f"{latex(left, _PRODUCT)} {latex(right, _POWER)}", _PRODUCT
        case "*", (left, right) if left.type == right.type == Type.VECTOR:
            return rf"{latex(left, _POWER)} \odot {latex(right, _POWER)}", _OPEN
        case "**", (base, exponent) if base.type == Type.VECTOR:
            return rf"{latex(base, _ATOM)}^{{\odot {latex(exponent, _PRODUCT)}}}", _POWER
        case "Abs", (vector,) if vector.type == Type.VECTOR:
            return r"\operatorname{abs}" + _listed("(", [vector], ")"), _POWER
        case "any_norm" | "dual" as op, (norm, vector):
            return _fenced(r"\|", latex(vector), r"\|") + f"_{{{latex(norm)}{',*' * (op == 'dual')}}}", _ATOM
        case "stacked", (matrix,):
            return _write(matrix)
    return None


def _operator(term: Apply) -> tuple[str, int] | None:
    match term.op, term.parts:
        case "+", (first, *rest):
            return _first_addend(first) + "".join(map(_addend, rest)), _SUM
        case "neg", (operand,):
            return "-" + _grouped(operand, "*", _OPEN), _SUM
        case "*", (left, right):
            before = "-" + _grouped(left.parts[0], "*", _PRODUCT) if left.op == "neg" else latex(left, _PRODUCT)
            after, is_open = _grouped(right, "*", _OPEN), _write(right)[1] == _OPEN
            start = after.lstrip("{")
            is_unclear = start[0].isdigit() or (before[-1].isdigit() and start.startswith(r"\frac"))
            joint = r" \cdot " if is_unclear or before.lstrip("-") in ("0", "1") else " "
            return before + joint + after, _SUM if before[0] == "-" else _OPEN if is_open else _PRODUCT
        case "/", (left, right):
            return rf"\frac{{{latex(left)}}}{{{latex(right)}}}", _POWER
        case "**", (base, exponent):
            return f"{latex(base, _ATOM)}^{{{latex(exponent)}}}", _POWER
        case op, (left, right) if op in RELATIONS:
            return f"{latex(left, _SUM)} {SIGNS[op]} {latex(right, _SUM)}", _RELATION
        case "and" | "or" as op, parts:
            strength = _AND if op == "and" else _OR
            return rf"\ \text{{{op}}}\ ".join(_grouped(each, op, strength) for each in parts), strength
        case "not", (operand,):
            return r"\neg " + _fenced("(", latex(operand), ")"), _RELATION
        case "if", (test, yes, no):
            rows = rf"{latex(yes)} & \text{{if}}\ {latex(test)} \\ {latex(no)} & \text{{otherwise}}"
            return rf"\begin{{cases}} {rows} \end{{cases}}", _OPEN
    return None


def _function(op: str, parts: tuple[Term, ...]) -> tuple[str, int]:
    match op, parts:
        case "Abs", (Apply("Abs") as inner,):
            return _fenced("|", _fenced("(", latex(inner), ")"), "|"), _ATOM  # two bars are a norm
        case "Normal", (mean, deviation):
            return r"\mathcal{N}" + _listed("(", [mean, deviation if deviation == ONE else deviation**2], ")"), _POWER
    head, (opening, closing), binds = _notation(op)
    listed = parts[head.count("#") :]
    head = re.sub(r"#(\(?)(\d)\)?", lambda at: latex(parts[int(at[2]) - 1], _ATOM if at[1] else _QUANTIFIED), head)
    return head + (_listed(opening, listed, closing) if listed else ""), _STRENGTHS[binds]


def _notation(op: str) -> Latex:
    return OPERATIONS[op].latex or Latex(
        rf"\text{{{op.replace('_', ' ')}}}" if "_" in op else rf"\operatorname{{{op}}}"
    )


def _grouped(term: Term, op: str, binding: int) -> str:
    text, strength = _write(term)
    return _fenced("(", text, ")") if strength < binding else f"{{{text}}}" if term.op == op else text


def _first_addend(term: Term) -> str:
    return latex(term, _OPEN if term.op == "+" else _SUM)


def _addend(term: Term) -> str:
    if term.op == "neg":
        return " - " + latex(term.parts[0], _OPEN)
    return " + " + latex(term, _OPEN)


def _listed(opening: str, terms: Iterable[Term], closing: str) -> str:
    return _fenced(opening, ", ".join(map(latex, terms)), closing)


def _fenced(opening: str, inside: str, closing: str) -> str:
    if _TALL.search(inside) or opening in ("|", r"\|"):
        return rf"\left{opening} {inside} \right{closing}"
    return f"{opening} {inside} {closing}" if opening[-1].isalpha() else f"{opening}{inside}{closing}"


def symbol(name: str) -> str:
    """beta_1 is a subscript, and v_hat an accent."""
    if name[1:] and (name[0] == "∇" or name[-1] == "′"):
        return rf"\nabla {symbol(name[1:])}" if name[0] == "∇" else f"{{{symbol(name[:-1])}'}}"
    stem, *suffixes = name.split("_") if all(name.split("_")) else [name]
    written = _word(stem)
    if suffixes[:1] == ["cal"] and re.fullmatch("[A-Z]", stem):
        written, suffixes = rf"\mathcal{{{stem}}}", suffixes[1:]
    for accent in (each for each in suffixes if each in ACCENTS):
        written = rf"\{accent}{{{written}}}"
    subscripts = [_word(each) for each in suffixes if each not in ACCENTS]
    return f"{written}_{{{','.join(subscripts)}}}" if subscripts else written


def _word(word: str) -> str:
    if (letter := SPELLINGS.get(word, word)) in LETTERS:
        return "\\" + letter
    if word.isascii() and (word.isdigit() or (word.isalpha() and len(word) == 1)):
        return word
    spelled = (f"{{\\{SPELLINGS[c]}}}" if c in SPELLINGS else c if c.isalnum() else r"\_" for c in word)
    return rf"\mathit{{{''.join(spelled)}}}"


def _is_digits(value: Fraction) -> bool:
    return "e" not in (decimal_text(value) or "e")


def number(value: Fraction, text: str | None = None) -> str:
    """`text` is a spelling of it: a decimal, a quotient, or one with an exponent."""
    text = (text or decimal_text(value) or str(value)).lstrip("-")
    if "/" in text:
        text = r"\frac{{{}}}{{{}}}".format(*text.split("/"))
    elif "e" in text:
        mantissa, _, exponent = text.partition("e")
        text = ("" if mantissa == "1" else rf"{mantissa} \cdot ") + f"10^{{{int(exponent)}}}"
    return f"-{text}" if value < 0 else text


def value_latex(value: Any) -> str:
    """A long sequence is cut to its ends, and a vector with one coordinate is that number."""
    if isinstance(value, Term):
        return latex(value)
    if isinstance(value, frozenset):
        return rf"\{{{', '.join(map(str, sorted(value)))}\}}"
    if isinstance(value, Norm):
        image = r"{}\cdot{}" if is_identity(value.matrix) else value_latex(value.matrix) + r"\,\cdot\,"
        return _fenced(r"\|", image, r"\|") + "_{" + str(value.order).replace("oo", r"\infty") + "}"
    if not isinstance(value, tuple):
        text = number(Fraction(value), written(value))
        return f"{{{text}}}" if value < 0 else text  # the braces keep the sign from being spaced as a difference
    if len(value) == 1:
        return value_latex(value[0])
    is_long = len(value) > _LONGEST_ROW
    shown = (
        [*map(value_latex, value[:3]), r"\dots", *map(value_latex, value[-2:])] if is_long else map(value_latex, value)
    )
    return _fenced("(", ", ".join(shown), ")")
