"""Terms in the syntax of claim files."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from ..core.operations import OPERATIONS
from ..core.ops.calculus import RANGED
from ..core.ops.logic import RELATIONS
from ..core.ops.orders import ORDERS
from ..core.terms import Apply, Bind, Call, Item, Name, Number, Over, Term

_IF, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(10)


def text(term: Term, binding: int = _IF) -> str:
    """The term as a formula, bracketed if it binds more loosely than `binding`."""
    written, strength = _write(term)
    return written if strength >= binding else f"({written})"


@lru_cache(maxsize=2**13)
def _write(term: Term) -> tuple[str, int]:
    match term:
        case Number(value):
            return _number(value)
        case Name(name):
            return name, _ATOM
        case Item(parts=(head, *indices)) | Apply("at" | "at_time" | "pick", (head, *indices)):
            return f"{text(head, _ATOM)}[{', '.join(map(text, indices))}]", _ATOM
        case Over(op, Apply("among", (Apply("in", (_, subset)), body)), index):
            return f"{op}({text(body)}, ({index}, {text(subset)}))", _ATOM
        case Over("Matrix", Over("Vector", body, column, _, width), row, _, height):
            return f"Matrix({text(body)}, ({row}, 1, {text(height)}), ({column}, 1, {text(width)}))", _ATOM
        case Over(op, body, index, low, high):
            return f"{op}({text(body)}, ({index}, {text(low)}, {text(high)}))", _ATOM
        case Bind(
            "Every", Apply("or", (Apply("not", (Apply("in" | "in_set", (Name(point), points)),)), body)), name
        ) if point == name and term.variable.type.is_array and name not in points.free:
            return f"ForAll({text(body)}, ({name}, {text(points)}))", _ATOM
        case Bind("Every", body, name):
            return f"ForAll({text(body)}, {name})", _ATOM
        case Bind(_, body, name):
            return f"({name} -> {text(body)})", _ATOM
        case Apply(op, (Bind("Lambda", body, name), low, high)) if op in RANGED:
            return f"{'Sum' if op == 'Series' else op}({text(body)}, ({name}, {text(low)}, {text(high)}))", _ATOM
        case Apply(op, (bracket, *_)) if op in ORDERS:
            return f"{op}({text(bracket)})", _ATOM
        case Apply("-oo"):
            return "-oo", _SIGN
        case Apply("generated", parts):
            return _write(parts[0]) if len(parts) == 1 else (f"({', '.join(map(text, parts))})", _ATOM)
        case Apply(op, (*operands, field)) if op.endswith("_given"):
            return f"{OPERATIONS[op].word}({', '.join(map(text, operands))}, given={text(field)})", _ATOM
        case Apply("in_set", (point, points)):
            return f"{text(point, _SUM)} in {text(points, _SUM)}", _RELATION
        case Apply("pi" | "oo" as word):
            return word, _ATOM
        case Apply("any_norm" | "value", (head, *arguments)):
            return f"{text(head)}({', '.join(map(text, arguments))})", _ATOM
        case Apply("stacked", (matrix,)):
            return _write(matrix)
        case Apply("@" | "%" as op, (left, right)):
            return f"{text(left, _PRODUCT)} {op} {text(right, _POWER)}", _PRODUCT
        case Apply("+", (first, *rest)):
            return text(first, _PRODUCT) + "".join(map(_addend, rest)), _SUM
        case Apply("neg", (operand,)):
            return "-" + text(operand, _POWER), _SIGN
        case Apply("*" | "/" as op, (left, right)):
            return text(left, _PRODUCT) + op + text(right, _POWER), _PRODUCT
        case Apply("**", (base, exponent)):
            return f"{text(base, _ATOM)}**{text(exponent, _ATOM)}", _POWER
        case Apply(op, (left, right)) if op in RELATIONS or op in ("<<", ">>", "in"):
            return f"{text(left, _SUM)} {op} {text(right, _SUM)}", _RELATION
        case Apply("and" | "or" as op, parts):
            strength = _AND if op == "and" else _OR
            return f" {op} ".join(text(part, strength + 1) for part in parts), strength
        case Apply("not", (operand,)):
            return "not " + text(operand, _SUM), _NOT
        case Apply("if", (test, yes, no)):
            return f"{text(yes, _OR)} if {text(test, _OR)} else {text(no)}", _IF
        case Apply(name, arguments) | Call(name, arguments):
            spelling = OPERATIONS[name].word if term.op else ""
            return f"{spelling or name}({', '.join(map(text, arguments))})", _ATOM
    raise TypeError(type(term))


def _addend(term: Term) -> str:
    if term.op == "neg":
        return " - " + text(term.parts[0], _PRODUCT)
    return " + " + text(term, _PRODUCT)


def _number(value: Fraction) -> tuple[str, int]:
    written = decimal_text(value)
    if written is None:
        return str(value), _PRODUCT
    return written, _SIGN if value < 0 else _ATOM


def decimal_text(value: Fraction) -> str | None:
    """The exact decimal spelling, if there is one."""
    most = value.denominator.bit_length()
    if 10**most % value.denominator:
        return None
    digits = str(abs(value.numerator) * 10**most // value.denominator).zfill(most + 1)
    whole, fraction = digits[:-most], digits[-most:].rstrip("0")
    significant = fraction.lstrip("0")
    sign = "-" if value < 0 else ""
    if whole == "0" and len(fraction) - len(significant) > 4:
        mantissa = f"{significant[0]}.{significant[1:]}".rstrip(".")
        return f"{sign}{mantissa}e-{len(fraction) - len(significant) + 1}"
    return f"{sign}{whole}.{fraction}".rstrip(".")
