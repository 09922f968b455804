"""The value of a term on concrete data, from the kernels that the search uses."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..claims.builders import vectors
from ..claims.chains import Conditions
from ..claims.claim import Claim, parts_of
from ..core.definitions import Definition, Variable, reachable
from ..core.derivatives import derivative
from ..core.ops.binders import ForAll
from ..core.ops.logic import Eq
from ..core.randomness import is_expectation
from ..core.statement import Statement
from ..core.terms import ZERO, Apply, Call, Declared, Name, Operand, Over, Term, as_term
from ..core.traverse import substitute, subterms, untyped
from ..core.types import Type
from ..errors import BadInput, IllTyped
from ..kernels.backends.base import Array
from ..kernels.backends.llvm import host
from ..kernels.kernel import TooLarge
from ..kernels.tabulate import INDEX, Tabulator
from .data import Data

_ARGUMENT = "_x_"
_ONCE = Name("_once_")
_FUEL = 2**40  # a search gives up on a long point, but here it is what was asked for


def evaluate(
    term: Operand,
    values: Mapping[Any, Any],
    *,
    define: Conditions = (),
    over: tuple[Term, Operand, Operand] | None = None,
) -> Array:
    """The term in float64, with NaN where it is undefined. No hypothesis is checked.

    `values` maps names, or their spellings, to numbers and arrays. A length such as T may be left out. A random name
    may have a first axis of paths. An unknown function is given as a Python function from a vector term to its formula.
    `over=(t, 1, T)` gives a value for each t. The result's axes are paths, t and coordinates, as far as it has them.
    """
    if not isinstance(values, Mapping):
        raise BadInput("the values must be a mapping", "write {v: array, eta: 0.1}")
    given = {_spelling(key): value for key, value in values.items()}
    statement = _stated(ForAll(Eq(term, ZERO), (_ONCE, 1, 1) if over is None else over), define)
    span = statement.goal
    assert isinstance(span, Over)
    concrete = _Concrete(statement, given, define)
    body = concrete.written(span.body.parts[0])
    data = Data(concrete.variables, concrete.definitions, given)
    low, high = data.whole(span.low), data.whole(span.high)
    body = substitute(untyped(body), {span.index: INDEX + (low - 1)})
    data.require(reachable(body.free - {INDEX.name}, concrete.definitions))
    tabulator = Tabulator(body, concrete.variables, concrete.definitions, data.dimension, host(), _FUEL)
    columns = {name: data.columns(name) for name in tabulator.inputs}
    try:
        count, paths = max(0, high - low + 1), data.paths or 1
        table = tabulator.values(columns, count, paths).transpose(2, 0, 1)
        table = table.reshape(paths, count, *tabulator.shape(columns, count))
    except TooLarge:
        hint = "use fewer rounds or dimensions, and the same limits of sums on all paths"
        raise BadInput("this run does not fit in a kernel", hint) from None
    kept = (data.paths is not None, over is not None)
    return table[(*(slice(None) if each else 0 for each in kept), ...)].copy()


def _spelling(key: object) -> str:
    if isinstance(key, Name | str):
        return key if isinstance(key, str) else key.name
    raise BadInput(f"{key} is not a name, so it cannot be given a value", "give a sequence as a whole: {v: array}")


def _stated(goal: Term, define: Conditions) -> Statement:
    try:
        return parts_of(Claim("evaluate", show=goal, define=define))[0].statement
    except BadInput as error:
        error.claim = ""
        raise


class _Concrete:
    """A statement's names and definitions, with a formula in the place of each unknown function."""

    def __init__(self, statement: Statement, given: Mapping[str, Any], define: Conditions) -> None:
        self.variables: dict[str, Variable] = {}
        self._formulas: dict[str, Statement] = {}
        definitions = dict(statement.definitions)
        for name, variable in statement.variables.items():
            if variable.type in (Type.SUBSET, Type.NORM):
                raise BadInput(f"a {variable.type} cannot be given as data", "write out the sum or the norm")
            if variable.type != Type.FUNCTION:
                self.variables[name] = variable
                continue
            if isinstance(given.get(name), Term) or not callable(given.get(name)):
                raise BadInput(f"no formula is given for {name}", f"write {{{name}: lambda x: norm(x)**2}}")
            formula = _formula(name, given[name])
            is_closed = all(isinstance(each, Declared) for each in subterms(formula) if isinstance(each, Name))
            self._formulas[name] = own = _stated(formula <= ZERO, () if is_closed else define)
            if Type.FUNCTION in (each.type for each in own.variables.values()):
                raise BadInput(f"the formula for {name} uses an unknown function", "write it out")
            self.variables |= {n: each for n, each in own.variables.items() if n != _ARGUMENT}
            definitions |= own.definitions
        self.definitions = {name: self._definition(each) for name, each in definitions.items()}

    def _definition(self, old: Definition) -> Definition:
        # A formula's own names must not be taken for the parameters.
        renamed = {each: Name(f"@{each}") for each in old.parameters}
        new = old.rewritten(self.written, lambda rule: self.written(substitute(rule, renamed))).rewritten(untyped)
        return replace(new, parameters=tuple(each.name for each in renamed.values()))

    def written(self, term: Term) -> Term:
        match term:
            case Call(name, (x,)) if name in self._formulas:
                return self.written(substitute(self._formulas[name].goal.parts[0], {_ARGUMENT: x}))
            case Apply("grad", (Name(name), x)):
                own = self._formulas[name]
                argument = Name(_ARGUMENT, Type.VECTOR)
                slope = derivative(own.goal.parts[0], argument)[0]
                return self.written(substitute(slope + ZERO * argument, {_ARGUMENT: x}))
            case Apply(op) if op == "infimum" or is_expectation(term):
                hint = "evaluate what is inside and average over paths" if op != "infimum" else "give it as a number"
                raise BadInput(f"{op} has no value on data", hint, term=term)
            case Over(op, body, index, low, high) if any(index in each.variables for each in self._formulas.values()):
                return self.written(Over(op, f"@{index}", substitute(body, {index: Name(f"@{index}")}), low, high))
        return term.with_parts(*map(self.written, term.parts))


def _formula(name: str, function: Any) -> Term:
    try:
        return as_term(function(vectors(_ARGUMENT)))
    except (TypeError, AttributeError, ValueError, IllTyped) as error:
        hint = "it is called once, on a term, so build it from proofcheck's functions and not NumPy's"
        raise BadInput(f"the function for {name} gives no formula: {error}", hint) from error
