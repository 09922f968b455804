"""A user's numbers and arrays, checked against the declarations and laid out for a kernel."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ..certify.evaluate import Evaluator, OutOfSteps
from ..certify.numbers import Reals, Undecided, Undefined
from ..core.definitions import Definition, Variable, count_of, reachable
from ..core.linear import offset
from ..core.statement import Statement
from ..core.terms import ONE, ZERO, Term
from ..core.types import Type
from ..errors import BadInput
from ..kernels.backends.base import Array

_EXACT_BITS, _STEPS = 4096, 100_000


class Data:
    """Each array has a first axis of paths, of size 1 unless the user gave one."""

    def __init__(
        self, variables: Mapping[str, Variable], definitions: Mapping[str, Definition], values: Mapping[str, Any]
    ) -> None:
        self._variables, self._definitions = variables, definitions
        self._arrays: dict[str, Array] = {}
        paths, dimensions = {}, {}
        for name in (each for each in variables if each in values):
            array, axes = _numbers(variables[name], values[name]), _axes(variables[name])
            if array.ndim > len(axes):
                paths[name] = len(array)
            if variables[name].type == Type.VECTOR and not variables[name].shape:
                dimensions[name] = array.shape[-1]
            self._arrays[name] = array if name in paths else array[None]
        self.paths = _common(paths, "number of paths")
        self.dimension = _common(dimensions, "dimension") or 1
        extents = [
            (name, k, count_of(span), found)
            for name, array in self._arrays.items()
            for k, (span, found) in enumerate(zip(variables[name].axes, array.shape[1:], strict=False))
        ]
        for _, _, count, found in extents:
            self._infer(count, found)
        for name, k, count, found in extents:
            if found != (wanted := max(0, self.whole(count))):
                unit, word = ("terms", "length") if k < len(variables[name].spans) else ("coordinates", "size")
                raise BadInput(f"{name} has {found} {unit}, but its {word} {count} is {wanted}")

    def _infer(self, length: Term, found: int) -> None:
        for name in length.free - self._arrays.keys() - self._definitions.keys():
            if (shift := offset(length, name)) is not None:
                self._arrays[name] = np.array([float(found - shift)])

    def require(self, names: set[str]) -> None:
        if missing := sorted(names - self._definitions.keys() - self._arrays.keys()):
            hint = "give each in the values, or pass its equations as define="
            raise BadInput(f"no value is given for {', '.join(missing)}", hint)

    def whole(self, term: Term) -> int:
        """The value of a length or a limit."""
        self.require(used := reachable(term.free, self._definitions))
        variables = {name: each for name, each in self._variables.items() if name in used}
        if any(len(self._arrays[name]) > 1 for name in variables):
            raise BadInput("a length or limit cannot differ from path to path", term=term)
        point = {name: _exact(self._arrays[name][0].tolist(), each.type) for name, each in variables.items()}
        statement = Statement(variables, {n: d for n, d in self._definitions.items() if n in used}, (), ZERO <= ONE)
        try:
            return Evaluator(statement, point, Reals(_EXACT_BITS, ties=True), _STEPS).index(term)
        except (Undefined, Undecided, OutOfSteps):
            raise BadInput("a length or limit must be an integer", term=term) from None

    def columns(self, name: str) -> Array:
        """A row for each coordinate, and a column for each path."""
        array = self._arrays[name]
        return array.reshape(len(array), array[0].size).T


def _axes(variable: Variable) -> list[str]:
    counts = [str(count_of(each)) for each in variable.axes]
    return [*counts, "d"] if variable.type == Type.VECTOR and not variable.shape else counts


def _numbers(variable: Variable, value: Any) -> Array:
    name, axes = variable.name, _axes(variable)
    try:
        if np.asarray(value).dtype.kind not in "biufO":
            raise TypeError
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise BadInput(f"the value of {name} is not a real number or a regular array of them") from None
    if not len(axes) <= array.ndim <= len(axes) + int(variable.is_random):
        wanted = f"an array of shape ({', '.join(axes)})" if axes else "one number"
        hint = "a random name may have one more axis in front, of paths" if variable.is_random else ""
        raise BadInput(f"{name} must be {wanted}, but its value has the shape {array.shape}", hint)
    if not np.isfinite(array).all():
        raise BadInput(f"the value of {name} is not finite")
    if variable.is_symmetric and not np.array_equal(array, array.swapaxes(-1, -2)):
        raise BadInput(f"{name} is declared as symmetric, but its value is not")
    if variable.type == Type.INT and (array != np.floor(array)).any():
        raise BadInput(f"{name} is declared as an integer, but its value is not one")
    return array


def _common(sizes: Mapping[str, int], what: str) -> int | None:
    if len(set(sizes.values())) > 1 or 0 in sizes.values():
        found = ", ".join(f"{size} for {name}" for name, size in sizes.items())
        raise BadInput(f"the {what} must be the same for all and at least 1, but it is {found}")
    return next(iter(sizes.values()), None)


def _exact(value: Any, type: Type) -> Any:
    """A float stands for the decimal that it prints as, like one in a formula."""
    if isinstance(value, list):
        return tuple(_exact(each, type) for each in value)
    return int(value) if type == Type.INT else Fraction(repr(value))
