"""A short program that evaluates one claim at its witness, and says whether it really fails there."""

from __future__ import annotations

import ast
import inspect
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from ...audit.results import Result
from ...certify.families import Family
from ...certify.judge import Counterexample, judge
from ...core.definitions import Definition, Variable
from ...core.operations import Form, form_of
from ...core.ops.distributions import DISTRIBUTIONS, Continuous, TwoPoint, law_mean
from ...core.orders import orders_in
from ...core.points import Branch, Drawn, Rounds, scalars, written
from ...core.randomness import names_in
from ...core.statement import Statement
from ...core.structures import DEFINED_STRUCTURES, meaning_of
from ...core.terms import ONE, ZERO, Apply, Name, Term
from ...core.traverse import conjuncts, substitute
from ...core.types import Type
from ...syntax.witnesses import fixed_part, objects_in, rows_of
from ..evidence import printable
from . import helpers
from .family import family_lines
from .objects import Objects
from .python import Python

_HEAD = (
    '''"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""'''
)
_LIBRARY = ("fdot", "inf", "matrix", "mp", "mpf", "nint", "norm", "nstr")
_RESERVED = {
    *_LIBRARY,
    "sys",
    "itertools",
    "random",
    "outcomes",
    "now",
    "pending",
    "means",
    "SimpleNamespace",
    "DIGITS",
    "hypotheses",
    "holds",
    *("along", "points", "ratios", "fails", "excess", "size"),
    "k",
}
_LEAST_DIGITS = 20
_BITS = (192, 1024, 4096, 16384, 131072)


def script(result: Result) -> str:
    witness = result._finding.simplest
    assert witness is not None
    body = "\n".join(_Script(result, witness).lines())
    used = _helpers_for(body)
    words = _words("\n".join([body, *used]))
    imports = [f"import {each}" for each in ("itertools", "random") if each in words]
    library = f"from mpmath import {', '.join(each for each in _LIBRARY if each in words or each == 'mp')}"
    settings = [f"DIGITS = {_digits(result._part.step.statement, witness)}", "mp.dps = 3 * DIGITS"]
    settings += [
        line
        for name, line in {"now": "now = [0]", "pending": "pending = []", "means": "means = {}"}.items()
        if name in words
    ]
    imports += ["import sys", *(["from types import SimpleNamespace"] if "SimpleNamespace" in words else [])]
    head = [_HEAD, "\n".join(imports), library, "\n".join(settings)]
    return "\n\n\n".join(["\n\n".join(head), *used, body]) + "\n"


@cache
def _helpers() -> dict[str, str]:
    functions = [each for each in ast.parse(inspect.getsource(helpers)).body if isinstance(each, ast.FunctionDef)]
    for node in (each for function in functions for each in ast.walk(function)):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return {each.name: re.sub(r": dict\[.*\] =", " =", ast.unparse(each)) for each in functions}


def _words(code: str) -> set[str]:
    return {each.id for each in ast.walk(ast.parse(code)) if isinstance(each, ast.Name)}


def _helpers_for(body: str) -> list[str]:
    known, wanted = _helpers(), _words(body)
    while more := {word for name in wanted & known.keys() for word in _words(known[name]) & known.keys()} - wanted:
        wanted |= more
    return [text for name, text in known.items() if name in wanted]


def _digits(statement: Statement, witness: Counterexample) -> int:
    """As many as the certifier needed, and enough that neither the gap nor a tiny number is lost in a sum."""
    if orders_in(statement.goal):
        found = Family(statement, witness.point).divergence()
        return _LEAST_DIGITS + 24 * len(str(found and found.start))
    judge_at = partial(judge, statement, witness.point, exact_bits_per_bit=1)
    enough = (each for each in _BITS if judge_at(precisions=(each,)).counterexample)
    numbers = [written(each) for value in witness.point.values() for each in scalars(value)]
    exponents = re.findall(r"e-?(\d{1,4})\b", " ".join([*numbers, witness.left, witness.right]))
    closeness = -math.log10(witness.violation) if witness.violation > 0 else 400 if witness.left != witness.right else 0
    longest = max([*map(int, exponents), *map(len, numbers)], default=0)
    return _LEAST_DIGITS + 2 * next(enough, _BITS[0]) // 3 + round(closeness) + 3 * longest


class _Script:
    def __init__(self, result: Result, witness: Counterexample) -> None:
        self._id, self._statement, self._point = result.id, result._part.step.statement, witness.point
        self._python = Python(self._statement, self._point, {*_RESERVED, *_helpers()})
        self._objects = Objects(self._statement, self._python)

    def lines(self) -> Iterator[str]:
        statement, python = self._statement, self._python
        if orders_in(statement.goal):
            yield f"print({printable(self._id)!a})\n\n"
            yield from family_lines(statement, self._point, python, self._definition)
            yield "sys.exit(0 if fails and all(each[0] for each in points) else 1)"
            return
        yield "# The witness"
        late = {n: each for n, each in statement.variables.items() if each.spans and not each.is_plain_sequence}
        yield from self._values({n: each for n, each in statement.variables.items() if n not in late})
        for definition in statement.definitions.values():
            yield from self._definition(definition)
        yield from self._values(late)  # their first indices may be defined
        if not statement.is_plain:
            yield from self._outcomes()
        conditions = [part for each in statement.hypotheses for part in conjuncts(each)]
        checks = list(filter(None, map(self._check, conditions)))
        yield from ("", "hypotheses = [", *(f"    {each}," for each in checks), "]")
        yield f"holds = {self._check(statement.goal)}"
        yield f"print({printable(self._id)!a})"
        if statement.relation is not None and not statement.randomness.is_random(statement.goal):
            for label, side in zip(("left", "right"), statement.goal.parts, strict=True):
                yield f'print("{label} side:", nstr({python.code(side)}, 30))'
        yield 'print("The hypotheses hold:", all(hypotheses))'
        if not _words("\n".join(checks)).isdisjoint(("samples", "subgaussian")):
            yield 'print("Those about all points were tested here at a few. The certifier proved them.")'
        yield 'print("The claim holds:", holds)'
        yield "sys.exit(0 if all(hypotheses) and not holds else 1)"

    def _values(self, variables: dict[str, Variable]) -> Iterator[str]:
        python = self._python
        for name, each in variables.items():
            own, value = python.name(name), self._point[name]
            members = {
                place: python.name(f"{name}_{'_'.join(map(str, place))} ") if place else own
                for place, _ in objects_in(value)
            }
            for place, member in objects_in(value):
                yield f"# {printable(fixed_part({members[place]: member}))}"
                yield from self._objects.lines(name, members[place], member)
            if not each.is_random and () not in members:
                yield f"{own} = {self._literal(each, value, members)}"

    def _literal(self, variable: Variable, value: Any, members: Mapping[tuple[int, ...], str] = {}) -> str:
        """`members` are the names that the terms of a family have."""

        def nested(part: Any, *place: int) -> str:
            if len(place) < len(variable.spans):
                return f"[{', '.join(nested(each, *place, k) for k, each in enumerate(part, 1))}]"
            return repr(part.news) if isinstance(part, Branch) else members.get(place) or self._python.value(part)

        if variable.length is None:
            return nested(value)
        if variable.is_plain_sequence:
            return f"sequence({nested(value)[1:-1]})"
        return f"indexed({nested(value)}, {', '.join(self._python.code(each.low) for each in variable.spans)})"

    def _definition(self, definition: Definition) -> Iterator[str]:
        python, is_function = self._python, definition.is_function
        if is_function and (self._statement.has_sizes or not self._statement.is_plain):
            yield from self._objects.defined(definition.name)
            return
        # A base case may mention a name that is spelled like the index.
        renamed = {each: Name(f"{each} ", Type.UNKNOWN if is_function else Type.INT) for each in definition.parameters}
        parameters = [python.code(each) for each in renamed.values()] or (["k"] if definition.is_sequence else [])
        places, bound = list(map(python.name, definition.axis_names)), set(definition.axis_names)
        yield "" if is_function else "\n@remembered"
        listed = ", ".join([*places[: definition.along], *parameters, *places[definition.along :]])
        yield f"def {python.name(definition.name)}({listed}):"
        for index, value in sorted(definition.bases.items()):
            yield from (f"    if {parameters[0]} == {index}:", f"        return {python.code(value, bound=bound)}")
        if definition.rule is not None:
            yield f"    return {python.code(substitute(definition.rule, renamed), bound=bound)}"

    def _outcomes(self) -> Iterator[str]:
        python, variables = self._python, self._statement.variables
        rounds = next((each.rounds for each in self._point.values() if isinstance(each, Rounds)), None)
        yield ""
        kind = "outcome" if rounds is None else "case"
        yield f"# Each {kind}'s probability, and the values of the random names there"
        yield "outcomes = ["
        for chance, row in list(rows_of(self._point)) or [(1, {})]:
            kinds = {name: variables[name] if rounds is None else replace(variables[name], spans=()) for name in row}
            values = (f"{python.name(name)!a}: {self._literal(kinds[name], each)}" for name, each in row.items())
            yield f"    ({python.value(chance)}, {{{', '.join(values)}}}),"
        yield "]"
        if rounds is not None:
            filtrations = [python.name(name) for name, each in variables.items() if each.type is Type.FILTRATION]
            yield f"outcomes = by_rounds({rounds}, outcomes, {filtrations!a})"
        for name, each in variables.items():
            if isinstance(drawn := self._point[name], Drawn) and isinstance(law := drawn.law, Apply):
                spans = ", ".join(f"span({python.code(low)}, {python.code(high)})" for low, high in each.spans)
                shape = ", ".join(map(python.code, each.shape)) or (drawn.dimension if each.type.is_array else "")
                yield f"draw({python.name(name)!a}, {self._points(law)}, [{spans}], [{shape}])"
            if each.is_random:
                own, value = python.name(name), f"at_outcome({python.name(name)!a})"
                yield f"{own} = lambda: {value}" if each.length is None else f"{own} = lambda *k: {value}(*k)"

    def _points(self, law: Term) -> str:
        distribution, code = DISTRIBUTIONS[law.op], self._python.code
        if isinstance(distribution, Continuous):
            return (
                f"moved({distribution.standard}(), {', '.join(map(code, distribution.location_and_scale(*law.parts)))})"
            )
        if not isinstance(distribution, TwoPoint):
            low, high = law.parts
            return f"[({code(ONE / (high - low + 1))}, k) for k in span({code(low)}, {code(high)})]"
        chance = distribution.chance(*law.parts)
        return f"[({code(chance)}, mpf(1)), ({code(ONE - chance)}, mpf({distribution.other}))]"

    def _check(self, condition: Term) -> str:
        if form_of(condition) == Form.STRUCTURE:
            return self._structure(condition)
        code = self._python.code(condition)
        return f"all(column(lambda: {code}))" if self._statement.randomness.is_random(condition) else code

    def _structure(self, structure: Term) -> str:
        """Names that are not in the table are drawn independently of all else by construction."""
        python, statement, op, names = self._python, self._statement, structure.op, names_in(structure)
        listed = [each for each in names if not isinstance(self._point.get(each), Drawn)]
        if op == "martingale_difference" and names[0] not in listed:
            return python.code(Apply("==", law_mean(statement.randomness.laws[names[0]]), ZERO))
        if op in DEFINED_STRUCTURES:
            return self._check(meaning_of(structure, statement))
        if not listed:
            return ""
        if len(names) > 1:
            return (
                f"independent([{', '.join(f'lambda: {python.history(each)}' for each in listed)}], alike={op == 'iid'})"
            )
        terms = python.history(names[0])
        parts = f"[lambda _k=_k: [{terms}[_k]] for _k in range(len({terms}))]"
        if op != "drawn":
            return f"independent({parts}, alike={op == 'iid'})"
        predicted = {names_in(each)[0] for each in statement.randomness.structures if each.op == "predictable"}
        others = (
            name for name, each in statement.variables.items() if each.is_random and each.type is not Type.FILTRATION
        )
        rest = " + ".join(
            [
                "[]",
                *(
                    python.history(each)
                    for each in others
                    if each not in {*names, *predicted} and not isinstance(self._point[each], Drawn)
                ),
            ]
        )
        have_laws = f"all(has_law(_draw, {self._points(structure.parts[1])}) for _draw in {parts})"
        return f"{have_laws} and independent([*{parts}, lambda: {rest}])"
