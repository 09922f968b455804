"""How many of two papers' displayed formulas are read, refused and misread: python -m benchmarks.latex"""

import re
import tomllib
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

import sympy
from sympy.parsing.latex import parse_latex

from proofcheck import BadInput, functions, read_formula, vectors
from proofcheck.core.terms import Apply, Call, Item, Name, Number, Over
from proofcheck.core.traverse import conjuncts

DISPLAYS = tomllib.loads((Path(__file__).parent / "claims" / "displays.toml").read_text("utf-8"))
_COUNTS = {"t": 5, "T": 6, "n": 3, "t_1": 4}
_OPERATIONS = {
    "+": sympy.Add, "*": sympy.Mul, "inner": sympy.Mul, "**": sympy.Pow, "sqrt": sympy.sqrt, "norm": sympy.Abs,
    "/": lambda above, below: above / below, "neg": lambda x: -x,
}  # fmt: skip


def declared(latex):
    """As a user would. The comparator u is a sequence in some formulas only."""
    length = read_formula("T")
    sequences = "x z v g u" if re.search(r"u\}?_", latex) else "x z v g"
    return [*vectors(sequences, length=length), *vectors("y_0" + " u" * ("u" not in sequences) + " w"), functions("F")]


@cache
def _value(name):
    return sympy.Integer(_COUNTS[name]) if name in _COUNTS else sympy.Rational(sum(name.encode()) % 89 + 5, 101)


def value(term, indices):
    """At one point, with numbers for vectors, and with a formula of its own for each operation that has none."""
    match term:
        case Number(number):
            return sympy.Rational(number.numerator, number.denominator)
        case Name(name):
            return indices.get(name, _value(name))
        case Item(name, index):
            return _value(f"{name}_{value(index, indices)}")
        case Over(op, body, index, low, high):
            span = range(value(low, indices), value(high, indices) + 1)
            return {"Sum": sympy.Add, "MaxOver": sympy.Max}[op](*(value(body, {**indices, index: k}) for k in span))
        case Apply(op, parts) if op in _OPERATIONS:
            return _OPERATIONS[op](*(sympy.sympify(value(each, indices)) for each in parts))
        case Apply(name, parts) | Call(name, parts):
            return sympy.sin(_value(name) + sum(value(each, indices) for each in parts))


def outline(term):
    """Each relation with the values of its sides."""
    links = [each for each in conjuncts(term) if isinstance(each, Apply) and each.op in ("==", "<=", "<")]
    pairs = [(each.op, each.parts) for each in links] or [("", [term])]
    return [(op, [f"{float(value(each, {})):.9g}" for each in sides]) for op, sides in pairs]


def ours(latex):
    with suppress(BadInput):
        return read_formula(f"${latex}$", *declared(latex))


def outcome(display):
    if (term := ours(display["latex"])) is None:
        return "refused"
    is_right = "reading" in display and outline(term) == outline(read_formula(display["reading"]))
    return "read" if is_right else "misread"


def _peers_outline(expression):
    if not isinstance(expression, sympy.Rel):
        return [("", [_peers_value(expression)])]
    left, right = expression.args
    earlier = _peers_outline(left) if isinstance(left, sympy.Rel) else []
    return [*earlier, (expression.rel_op, [_peers_value(left.rhs if earlier else left), _peers_value(right)])]


def _peers_value(expression):
    values = {each: _value(re.sub("[{}]", "", each.name)) for each in expression.free_symbols}
    return f"{float(expression.subs(values).doit()):.9g}"


def peers_outcome(display, **options):
    try:
        expression = parse_latex(display["latex"], **options)
    except Exception:  # they refuse with errors of many types
        return "refused"
    if not isinstance(expression, sympy.Basic):  # the lark parser's list of possible readings
        return "refused"
    with suppress(TypeError, KeyError, AttributeError):
        if _peers_outline(expression) == outline(read_formula(display["reading"])):
            return "read"
    return "misread"


def main():
    parsers = {
        "proofcheck": outcome,
        "SymPy, ANTLR": peers_outcome,
        "SymPy, ANTLR, strict": lambda each: peers_outcome(each, strict=True),
        "SymPy, Lark": lambda each: peers_outcome(each, backend="lark"),
    }
    inside = [each for each in DISPLAYS.values() if "reading" in each]
    outside = [each for each in DISPLAYS.values() if "outside" in each]
    print(
        f"| Parser | Of {len(inside)} inside: read | refused | misread | Of {len(outside)} outside: refused | misread |"
    )
    print("| --- " * 6 + "|")
    for name, parser in parsers.items():
        first, second = (Counter(map(parser, each)) for each in (inside, outside))
        cells = [first["read"], first["refused"], first["misread"], second["refused"], second["misread"]]
        print("|", " | ".join(map(str, [name, *cells])), "|", flush=True)


if __name__ == "__main__":
    main()
