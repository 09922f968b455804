"""The sizes of arrays. A size is a term in the statement's free numbers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache

from ..errors import IllTyped
from .definitions import Definition, Variable
from .inference import Inference
from .linear import from_linear_form, linear_form
from .operations import OPERATIONS, Form, form_of, is_elementwise
from .terms import ONE, Apply, Bind, Call, Item, Name, Over, Term
from .traverse import conjuncts, replaced, rewrite, untyped, unused_name
from .types import Type

Shape = tuple[Term, ...]
_Form = dict[Term, Fraction]


@lru_cache(maxsize=2**16)
def names_sizes(part: Term | Variable | Definition) -> bool:
    """Whether it needs more than sequences from 1, and vectors of one dimension that have no coordinates."""
    if isinstance(part, Variable):
        is_new = part.type in (Type.MATRIX, Type.NORM) or bool(part.spans and not part.is_plain_sequence)
        return is_new or bool(part.shape)
    if isinstance(part, Definition):
        return any(each.span is None for each in part.axes)
    if isinstance(part, Bind) and part.sizes.shape:
        return True
    is_own = bool(part.op) and (bool(OPERATIONS[part.op].sizes) or form_of(part) == Form.ARRAY or is_elementwise(part))
    return is_own or any(map(names_sizes, part.parts))


def with_shared_dimension(variables: Mapping[str, Variable], taken: Mapping[str, object]) -> dict[str, Variable]:
    """With a name for the dimension of those that were declared without a size."""
    bare = {name: each for name, each in variables.items() if each.type.rank and not each.shape}
    own = {each.shape[0] for each in variables.values() if each.shape and each.type is not Type.SUBSET}
    # Functions and norms alone bring no dimension of their own, where all arrays have one size.
    if not bare or (len(own) == 1 and not any(each.type.is_array for each in bare.values())):
        added, size = {}, next(iter(own), ONE)
    else:
        size = Name(unused_name("dimension", frozenset((*variables, *taken))), Type.INT)
        added = {size.name: Variable(size.name, Type.INT)}
    return {
        **added,
        **variables,
        **{name: replace(each, shape=(size,) * each.type.rank) for name, each in bare.items()},
    }


class Shapes:
    """Two sizes are equal if that follows linearly from the definitions and from equations among the hypotheses."""

    def __init__(
        self, variables: Mapping[str, Variable], definitions: Mapping[str, Definition], hypotheses: Sequence[Term]
    ) -> None:
        self._variables, self._definitions = variables, definitions
        self._known: dict[Term, Shape | None] = {}
        self._defined: dict[str, Shape | None] = dict.fromkeys(definitions)
        self._solved: dict[Term, _Form] = {}
        equations = [part for each in hypotheses for part in conjuncts(each) if self._is_between_sizes(part)]
        for equation in equations:
            self._equate(equation.parts[0] - equation.parts[1])
        arrays = [each for each in definitions.values() if each.term.type.of_terms.is_array]
        for _ in arrays:
            for each in arrays:
                self._known.clear()
                self._defined[each.name] = self._common(each.bodies, each.bodies[-1])
        self._known.clear()

    @cached_property
    def inference(self) -> Inference:
        return Inference(self._variables, self._definitions)

    @cached_property
    def space(self) -> Term:
        """The size of a vector that a ForAll binds, or that a defined function takes where it stands as an object."""
        sized = [each for each in self._variables.values() if each.shape and each.type is not Type.SUBSET]
        unknowns = [each for each in sized if each.type.is_function or each.type is Type.CONVEX_SET]
        matrices = [each for each in sized if each.type == Type.MATRIX]
        for group in (unknowns, matrices, sized):
            sizes = [each.shape[-1] for each in group]
            if sizes and all(self.are_equal(each, sizes[0]) for each in sizes):
                return sizes[0]
            if sizes:
                break
        hint = "give all functions and sets one size, or, if there are none, give all matrices one number of columns"
        raise IllTyped("nothing shows the size of a vector that a ForAll binds or a defined function takes", hint)

    def _is_between_sizes(self, condition: Term) -> bool:
        if condition.op != "==" or not all(each.type.is_number for each in condition.parts):
            return False
        atoms = [each for side in condition.parts for each in linear_form(side) if each != ONE]
        names = (each.parts[0] if each.op == "dim" else each for each in atoms)
        return all(isinstance(each, Name) and each.name in self._variables for each in names)

    def _equate(self, zero: Term) -> None:
        form = self._form(zero)
        if (atom := max(form.keys() - {ONE}, key=str, default=None)) is not None:
            weight = form.pop(atom)
            self._solved[atom] = {each: -other / weight for each, other in form.items()}

    def _form(self, size: Term) -> _Form:
        """Without types, since the prover takes a real that must be an integer as one."""

        def value(part: Term) -> Term | None:
            definition = self._definitions.get(part.name) if isinstance(part, Name) and part.type.is_number else None
            return None if definition is None else rewrite(self.resolved(definition.bodies[0]), value)

        size = untyped(rewrite(self.resolved(size), value))
        for atom, form in self._solved.items():
            size = replaced(size, atom, from_linear_form(form))
        return linear_form(size)

    def are_equal(self, one: Term, other: Term) -> bool:
        return one == other or not self._form(one - other)

    def resolved(self, term: Term) -> Term:
        """With a size in place of each dim(v)."""

        def size(part: Term) -> Term | None:
            return (
                self.resolved(self(part.parts[0])[-(part.op == "columns")]) if part.op in ("dim", "columns") else None
            )

        return rewrite(term, size)

    def __call__(self, term: Term) -> Shape:
        """Raises IllTyped if sizes in it do not match, or if it is an array whose size nothing shows."""
        if (shape := self.of(term)) is None:
            raise IllTyped("nothing shows the size of this", "write 0*ones(d) or 0*eye(d) for 0", term=term)
        return shape

    def of(self, term: Term) -> Shape | None:
        """None for a 0, which takes any shape."""
        if term not in self._known:
            self._known[term] = self._of(term)
        return self._known[term]

    def _of(self, term: Term) -> Shape | None:
        if isinstance(term, Call) and term.name in self._definitions:
            return self.of(self.inference.body_of(term))
        shapes = [self.of(each) for each in term.parts]
        if term.type is Type.ZERO:
            return None
        if isinstance(term, Name | Item):
            if not term.type.of_terms.rank or (isinstance(term, Name) and term.type != term.type.of_terms):
                return ()
            is_function = term.name in self._definitions and self._definitions[term.name].is_function
            is_new = term.name not in self._variables and term.name not in self._defined
            if is_function or (is_new and term.type == Type.VECTOR):
                return (self.space,)
            if is_new:
                raise IllTyped(f"{term.name} has no size", term=term)
            return self._variables[term.name].shape if term.name in self._variables else self._defined[term.name]
        if isinstance(term, Bind):
            return self._of_binder(term)
        if term.op == "pick":
            return self.of(Item(term.parts[0], *[ONE] * (len(term.parts) - 1)))
        if isinstance(term, Over) and form_of(term) == Form.ARRAY:
            return (term.high, *(shapes[0] or ()))
        if term.op and (rule := OPERATIONS[term.op].sizes):
            return self._by_rule(term, rule, shapes)
        if isinstance(term, Call) and term.parts[0].type != Type.FUNCTION:  # nothing is known of it but its types
            return self._variables[term.name].shape if term.type.is_array else ()
        if form_of(term) in (Form.STRUCTURE, Form.FIELD, Form.LAW):
            return ()
        shape = self._common(term.parts[:1] if term.op == "given" else term.parts, term)
        return shape if term.type.is_array else ()

    def _of_binder(self, binder: Bind) -> Shape:
        if not binder.variable.type.is_array:
            return ()
        own = self._variables[binder.bound].shape if binder.bound in self._variables else ()
        values = self.of(binder.body) if binder.type is Type.MAP else ()
        for shape in (binder.sizes.shape, own, values):
            self._match(shape or (self.space,), (self.space,), binder)
        return (self.space,) * binder.type.rank

    def _common(self, parts: Sequence[Term], whole: Term) -> Shape | None:
        shapes = [shape for each in parts if (shape := self.of(each))]
        for other in shapes[1:]:
            self._match(shapes[0], other, whole)
        return shapes[0] if shapes else None

    def _match(self, one: Shape, other: Shape, whole: Term) -> None:
        if len(one) != len(other) or not all(map(self.are_equal, one, other)):
            sizes = " and ".join(" by ".join(map(str, each)) for each in (one, other))
            hint = 'declare them with one size, or assume that the sizes are equal; a bare "vector" has its own'
            raise IllTyped(f"the sizes {sizes} do not match", hint, term=whole)

    def _by_rule(self, term: Term, rule: str, shapes: list[Shape | None]) -> Shape | None:
        if term.op != "at" and any(
            e.type is Type.ZERO and wanted.is_array
            for e, wanted in zip(term.parts, OPERATIONS[term.op].takes, strict=True)
        ):
            raise IllTyped("nothing shows the size of this 0", "write 0*ones(d) or 0*eye(d)", term=term)
        shapes = [() if each.type.is_number else shape for each, shape in zip(term.parts, shapes, strict=True)]
        if None in shapes or term.parts[0].type is Type.ZERO:
            return None if term.type.is_array else ()
        for takes, gives in (case.split("->") for case in rule.split("|")):
            if list(map(len, letters := takes.split(","))) == [len(each or ()) for each in shapes]:
                sizes = {str(k): each for k, each in enumerate(term.parts)}
                for letter, size in zip(
                    "".join(letters), (size for each in shapes for size in each or ()), strict=True
                ):
                    self._match((sizes.setdefault(letter, size),), (size,), term)
                return tuple(Apply("Min", sizes["m"], sizes["n"]) if each == "_" else sizes[each] for each in gives)
        raise IllTyped("this has the wrong number of sizes", term=term)
