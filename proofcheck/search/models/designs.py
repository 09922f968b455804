"""The forms of laws, functions and sets that are tried, simplest first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from ...core.linear import constant
from ...core.operations import Form, form_of
from ...core.statement import Statement
from ...core.traverse import subterms
from ...core.types import Type
from ...kernels.prepare.constraints import relations
from .guides import has_draws, may_need_equality


class Unfit(Exception):
    """The design cannot stand for this statement."""


@dataclass(frozen=True)
class Design:
    faces: int  # of each coin; with 1, nothing is random but the drawn names
    rounds: int  # how many terms of a sequence get a coin of their own
    has_spare: bool  # a further coin, which only names with no structure see
    lead: int = 0  # how many of a filtration's coins are known at the first time that the statement names
    pieces: tuple[str, ...] = ()  # of each differentiable function
    form: int = 0  # the place of each other function, map and set in its list
    is_steady: bool = False  # the terms of an independent sequence have one law
    is_idle: bool = False  # what is predictable is 0
    is_fair: bool = False  # each face of a coin is as likely as the others
    is_late: bool = False  # a filtration starts at a time that is searched for
    is_repeated: bool = False  # one coin is tossed anew in each round, for as many as there are
    is_interpolated: bool = False  # a function is only its values and gradients at the points that occur

    def pieces_of(self, type: Type) -> tuple[str, ...]:
        return self.pieces if type == Type.FUNCTION else _FORMS[type][self.form % len(_FORMS[type])]


_LAWS = (
    (2, 1, False), (2, 2, False), (1, 0, False), (3, 1, False), (2, 3, False), (2, 1, True), (4, 1, False),
    (3, 2, False), (2, 2, True), (6, 1, False), (2, 4, False),
)  # fmt: skip
_LAWS_WITH_FIELDS = (
    (2, 1, False, 0), (2, 2, False, 1), (2, 2, False, 0), (2, 1, True, 0), (1, 0, False, 0), (2, 1, False, 1),
    (3, 1, False, 0), (2, 3, False, 0), (2, 3, False, 1), (2, 1, True, 1), (3, 2, False, 1), (3, 2, False, 0),
    (2, 2, True, 0), (4, 1, False, 0), (3, 1, True, 0), (2, 3, False, 2), (6, 1, False, 0), (2, 4, False, 0),
)  # fmt: skip
_MOST_ROUNDS = 4
_WIDE_INDEX = ((5, 1, False), (8, 1, False), (10, 1, False), (16, 1, False), (32, 1, False))
_FUNCTIONS = (
    ("bowl",), ("huber",), ("wave",), ("slope", "bowl"), ("bowl", "huber"), ("bowl", "square"), ("slope", "softplus"),
    ("slope", "bowl", "wave"), ("slope", "huber", "huber"), ("bowl", "huber", "wave", "softplus"), ("slope", "cube"),
    ("slope", "square", "square"),
)  # fmt: skip
_FORMS: dict[Type, tuple[tuple[str, ...], ...]] = {
    Type.CONVEX_FUNCTION: (
        ("kink",), ("slope", "bowl"), ("slope", "kink"), ("bowl", "kink"), ("huber",), ("slope", "kink", "kink"),
        ("slope", "bowl", "kink"), ("slope", "square"),
    ),
    Type.REAL_FUNCTION: (
        ("slope", "bowl"), ("slope", "kink"), ("slope", "jump"), ("slope", "kink", "kink"), ("slope", "huber"),
        ("slope", "cube"), ("slope", "wave"), ("slope", "softplus"), ("slope", "bowl", "kink"), ("jump", "jump"),
    ),
    Type.MAP: ((), ("turn",), ("bend",), ("shear",), ("turn", "bend"), ("shear", "shear")),
    Type.CONVEX_SET: (("ball",), ("ball",), ("half-space",), ("ball",), ("box",)),
}  # fmt: skip

# No simulation can solve an equality about drawn names, but these make many of them hold whatever is drawn.
_RIGID = (
    Design(2, 2, False, pieces=("slope",), is_steady=True),
    Design(2, 2, False, pieces=("huber",), is_steady=True, is_idle=True),
    Design(2, 1, False, pieces=("level",)),
)


def has_fields(statement: Statement) -> bool:
    return any(form_of(each) == Form.FIELD or each.op.endswith("_given") for each in subterms(*statement.terms))


def designs(statement: Statement) -> Iterator[Design]:
    if any(may_need_equality(each) and has_draws(statement, each) for each in statement.randomness.conditions):
        yield from _RIGID
    pairs = product(enumerate(_laws(statement)), enumerate(_objects(statement)))
    for (_, law), (_, own) in sorted(pairs, key=lambda pair: (pair[0][0] + 1) * (pair[1][0] + 1)):
        yield replace(law, pieces=own.pieces, form=own.form, is_interpolated=own.is_interpolated)


def _laws(statement: Statement) -> list[Design]:
    randomness = statement.randomness
    random = [each for each in statement.variables.values() if each.is_random]
    if not random:
        return [Design(1, 0, False)]
    laws = [Design(*each) for each in (_LAWS_WITH_FIELDS if has_fields(statement) else _LAWS)]
    if any(each.op == "UniformInt" for each in randomness.laws.values()):
        laws += [Design(*each) for each in _WIDE_INDEX]
    if any(each.type is Type.INT and each.name not in randomness.laws for each in random):
        laws[1:1] = [replace(laws[0], is_fair=True)]
        laws[6:6] = [Design(3, 1, False, is_fair=True), Design(2, 2, False, is_fair=True)]
    if any(each.type is Type.FILTRATION for each in random):
        laws.insert(8, Design(2, 2, False, is_late=True))
        if any(each.spans for each in random):  # a run needs a second round sooner than a random start
            laws.insert(1, laws.pop(laws.index(Design(2, 2, False))))
    has_tails = any(each.op == "P" or each.op.startswith("subgaussian") for each in subterms(*statement.terms))
    laws.insert(
        0 if is_long(statement) else 1 if has_tails or has_fields(statement) else 3,
        Design(2, 1, False, is_repeated=True),
    )
    if has_tails:
        laws.insert(2, Design(2, 1, False, is_repeated=True, is_fair=True))
    return laws


def is_long(statement: Statement) -> bool:
    """Whether a hypothesis asks for more rounds than a tree has."""
    lengths = {each.length for each in statement.variables.values() if each.is_random}
    pairs = (relation.parts for each in statement.hypotheses for relation, _ in relations(each))
    return any(large in lengths and (constant(small) or 0) > _MOST_ROUNDS for small, large in pairs)


def _objects(statement: Statement) -> list[Design]:
    """Only what they say of functions and sets counts."""
    variables = statement.variables.values()
    if not any(each.type.is_function or each.type is Type.CONVEX_SET for each in variables):
        return [Design(1, 0, False)]
    pieces: list[tuple[str, ...]] = list(_FUNCTIONS)
    # Linear losses are the worst for a learner, and a constant gradient is known at all times.
    if has_fields(statement) or any(e.type is Type.CONVEX_SET or (e.type.is_function and e.spans) for e in variables):
        pieces.insert(1, ("slope",))
    # An assumption such as star-convexity is met by functions that are only just not convex.
    if any(each.op == "Every" for each in subterms(*statement.hypotheses)):
        pieces[2:2] = [("bowl", "wave"), ("slope", "bowl", "huber")]
    found = [Design(1, 0, False, pieces=each, form=form) for form, each in enumerate(pieces)]
    if not statement.randomness.random:
        found.insert(5, Design(1, 0, False, pieces=("bowl",), is_interpolated=True))
    return found
