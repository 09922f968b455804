"""Terms as Python for mpmath. No text of the user's gets in but names, which are checked to be identifiers."""

from __future__ import annotations

import builtins
import keyword
import unicodedata
from collections.abc import Set
from fractions import Fraction

from ...core.points import Value, written
from ...core.randomness import integrand, is_expectation
from ...core.signatures import RELATIONS
from ...core.statement import Statement
from ...core.terms import Apply, Call, Item, Name, Number, Over, Term
from ...core.traverse import substitute

_LOOSE, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(6)
_CALLED = {"sqrt": "root", "Abs": "abs", "Min": "min", "Max": "max", "size": "norm"}
_OWN = ("norm", "inner", "clip")
_FOLDS = {"Product": "mp.fprod", "MaxOver": "max", "MinOver": "min", "ForAll": "all", "Exists": "any"}


class Python:
    """Every number but a literal is an mpf, so that no quotient is rounded to a float."""

    def __init__(self, statement: Statement, taken: Set[str], has_closed_forms: bool) -> None:
        self._has_closed_forms = has_closed_forms
        self._statement, self._taken = statement, {*taken, *dir(builtins), *keyword.kwlist}
        self._names: dict[str, str] = {}

    def name(self, name: str) -> str:
        if name not in self._names:
            own = unicodedata.normalize("NFKC", name).strip("_ ")  # as Python itself would merge them
            own = own if own.isidentifier() else "name"
            while own in self._taken:
                own += "_"
            self._taken.add(own)
            self._names[name] = own
        return self._names[name]

    def value(self, value: Value) -> str:
        if isinstance(value, tuple):
            return f"matrix([{', '.join(map(self.value, value))}])"
        if isinstance(value, Term):
            return self.code(value)
        text = written(value)
        return f"mpf({text})" if text.lstrip("-").isdigit() and len(text) < 20 else f'mpf("{text}")'

    def code(self, term: Term, binding: int = _LOOSE, bound: Set[str] = frozenset()) -> str:
        text, strength = self._write(term, bound)
        return text if strength >= binding else f"({text})"

    def _write(self, term: Term, bound: Set[str]) -> tuple[str, int]:
        def code(part: Term, binding: int = _LOOSE) -> str:
            return self.code(part, binding, bound)

        def bare(part: Term, binding: int = _LOOSE) -> str:
            """For a place where an integer of Python's does no harm."""
            return str(part.value) if isinstance(part, Number) and _is_small(part.value) else code(part, binding)

        definitions = self._statement.definitions
        match term:
            case Number(value):
                return self.value(value), _ATOM
            case Name(name):
                is_called = name not in bound and (name in definitions or name in self._statement.randomness.random)
                return self.name(name) + "()" * is_called, _ATOM
            case Item(name, index):
                return f"{self.name(name)}({code(index)})", _ATOM
            case Call(name, arguments) if name in definitions and not self._statement.is_plain:
                # A mean in the function's body ranges over its arguments too.
                rule, parameters = definitions[name].rule, definitions[name].parameters
                assert rule is not None
                return self._write(substitute(rule, dict(zip(parameters, arguments, strict=True))), bound)
            case Call(name, arguments):
                return f"{self.name(name)}({', '.join(map(code, arguments))})", _ATOM
            case Over(op, body, index, low, high):
                inside, limits = self.code(body, _LOOSE, {*bound, index}), f"{bare(low)}, {bare(high)}"
                if op == "Sum":
                    return f"Sum(lambda {self.name(index)}: {inside}, {limits})", _ATOM
                return f"{_FOLDS[op]}(({inside}) for {self.name(index)} in span({limits}))", _ATOM
            case Apply() if is_expectation(term):
                return f"E(lambda: {code(integrand(term))})", _ATOM
            case Apply("+", (first, *rest)):
                head = code(first, _SUM) if not any(each.free for each in rest) else bare(first, _SUM)
                if self._has_closed_forms and isinstance(first, Name | Item):
                    head = f"1 * {head}"  # two forms of one number differ in digits that only rounding removes
                signed = (("+", e) if _negated(e) is None else ("-", e.parts[0]) for e in rest)
                return head + "".join(f" {sign} {bare(each, _PRODUCT)}" for sign, each in signed), _SUM
            case Apply("neg", (operand,)):
                return "-" + code(operand, _POWER), _SIGN
            case Apply("*" | "/" | "**" as op, (left, right)):
                bindings = (_ATOM, _ATOM) if op == "**" else (_PRODUCT, _POWER)
                before = (code if isinstance(right, Number) else bare)(left, bindings[0])
                return before + (op if op == "**" else f" {op} ") + bare(
                    right, bindings[1]
                ), _POWER if op == "**" else _PRODUCT
            case Apply(op, (left, right)) if op in RELATIONS:
                return f"sign(lambda: ({bare(left)}, {bare(right)})) {op} 0", _SUM
            case Apply("and" | "or" as op, parts):
                return f" {op} ".join(code(each, _SUM) for each in parts), _LOOSE
            case Apply("not", (operand,)):
                return "not " + code(operand, _SUM), _LOOSE
            case Apply("if", (test, yes, no)):
                return f"{code(yes, _SUM)} if {code(test, _SUM)} else {code(no)}", _LOOSE
            case Apply("pi"):
                return "+mp.pi", _SIGN
            case Apply("ceiling", (operand,)):
                return f"-whole(lambda: {code(-operand)})", _SIGN
            case Apply("floor", (operand,)):
                return f"whole(lambda: {code(operand)})", _ATOM
            case Apply("grad" | "infimum" as op, (Name(name), *rest)):
                return f"{self.name(f'{op}_{name} ')}({', '.join(map(code, rest))})", _ATOM
        assert isinstance(term, Apply)
        head = term.op if term.op in _OWN else _CALLED.get(term.op, f"mp.{term.op}")
        listed = ", ".join(map(code, term.parts))
        return f"{head}([{listed}])" if term.op in ("Min", "Max") else f"{head}({listed})", _ATOM


def _negated(term: Term) -> Term | None:
    return term.parts[0] if isinstance(term, Apply) and term.op == "neg" else None


def _is_small(value: Fraction) -> bool:
    return value.denominator == 1 and 0 <= value < 10**15
