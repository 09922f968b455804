"""Relations between means as relations between first and second moments, which have no means in them.

A random vector u is its mean plus a centred part, and E<u, v> is <E u, E v> plus the mean product of the centred parts.
That product is an inner product too, so finitely many centred parts may be taken for vectors in more dimensions. What
is proved of the moments in every dimension thus holds for every law.
"""

from __future__ import annotations

from functools import reduce
from itertools import count
from operator import and_

from ..claims.premises import Deduction
from ..core.ops.norms import inner, norm
from ..core.shapes import names_sizes
from ..core.statement import spelled
from ..core.terms import ZERO, Apply, Call, Name, Number, Over, Term
from ..core.traverse import subterms
from ..core.types import FunctionType, Type

_WEAK = {"<": "<=", "<=": "<=", ">": ">=", ">=": ">=", "==": "=="}


class Moments:
    def __init__(self, deduction: Deduction) -> None:
        terms = [deduction.goal, *(each.term for each in deduction.premises)]
        self._fixed, self._known = deduction.fixed, set(deduction.known)
        # A known x(0) is written as the other terms of its sequence are, so that a sum over them can telescope.
        overs = (each for each in subterms(*terms) if isinstance(each, Over))
        self._summed = {
            e.name for over in overs for e in subterms(over.body) if isinstance(e, Call) and over.index in e.free
        }
        self._taken = frozenset[str]().union(*(each.free for each in terms))
        self._names: dict[object, Name] = {}

    def of_goal(self, goal: Term) -> Term | None:
        """None unless both sides are constants, and so equal their own means."""
        if goal.op not in _WEAK or not self._is_plain(goal) or not self._is_constant(goal, strictly=False):
            return None
        return Apply(goal.op, *map(self._mean, goal.parts))

    def of_premise(self, term: Term) -> Term | None:
        """What follows by taking means. An equation of vectors holds for their centred parts too."""
        if not self._is_plain(term):
            return None
        if self._is_constant(term) and not any(each.op == "E" for each in subterms(term)):
            return term
        if term.op == "and":
            parts = [own for each in term.parts if (own := self.of_premise(each)) is not None]
            return reduce(and_, parts) if parts else None
        if term.op == "or" or (isinstance(term, Over) and term.op == "ForAll"):
            at = 0 if isinstance(term, Over) else len(term.parts) - 1
            others = (*term.parts[:at], *term.parts[at + 1 :])
            is_sure = all(map(self._is_constant, others)) and not any(each.op == "E" for each in subterms(*others))
            body = self.of_premise(term.parts[at]) if is_sure else None
            return None if body is None else term.with_parts(*term.parts[:at], body, *term.parts[at + 1 :])
        if term.op not in _WEAK:
            return None
        means = Apply(_WEAK[term.op], *map(self._mean, term.parts))
        centred = [self._centred(each) for each in term.parts] if any(e.type.is_array for e in term.parts) else []
        return means & Apply("==", *centred) if any(each != ZERO for each in centred) else means

    def _is_plain(self, term: Term) -> bool:
        """Whether it means the same in more dimensions."""
        return not names_sizes(term) and all(each.type not in (Type.MATRIX, Type.NORM) for each in subterms(term))

    def _is_constant(self, term: Term, strictly: bool = True) -> bool:
        if term.op == "E" or (isinstance(term, Name) and (term.type.is_whole or term.name in self._fixed)):
            return True
        if term in self._known:
            return not strictly or term.parts[0].name not in self._summed
        if isinstance(term, Over) and any(term.index in each.free for each in self._known):
            strictly = True  # x(t) is another term under a sum over t
        return not isinstance(term, Name) and all(self._is_constant(each, strictly) for each in term.parts)

    def _scaled(self, term: Term) -> int | None:
        """The place of the random operand, if the term is linear in it and the other is constant."""
        if term.op in ("*", "/"):
            places = (at for at in ((0, 1) if term.op == "*" else (0,)) if self._is_constant(term.parts[1 - at]))
            return next(places, None)
        is_sum = isinstance(term, Over) and term.op == "Sum" and all(map(self._is_constant, term.parts[1:]))
        return 0 if is_sum else None

    def _constant(self, term: Term) -> Term:
        return self._mean(term.parts[0]) if term.op == "E" else term.with_parts(*map(self._constant, term.parts))

    def _mean(self, term: Term) -> Term:
        if self._is_constant(term):
            return self._constant(term)
        if term.op in ("+", "neg"):
            return term.with_parts(*map(self._mean, term.parts))
        if (at := self._scaled(term)) is not None:
            return term.with_parts(*(self._mean(e) if k == at else self._constant(e) for k, e in enumerate(term.parts)))
        if term.op == "inner":
            one, other = map(self._centred, term.parts)
            product = inner(*map(self._mean, term.parts))
            return product if ZERO in (one, other) else product + inner(one, other)
        if term.op == "**" and term.parts[0].op == "norm" and term.parts[1] == Number(2):
            vector = term.parts[0].parts[0]
            return norm(self._mean(vector)) ** 2 + norm(self._centred(vector)) ** 2
        return self._moment("mean", term)

    def _centred(self, vector: Term) -> Term:
        if self._is_constant(vector):
            return ZERO
        if vector.op in ("+", "neg"):
            parts = [own for each in vector.parts if (own := self._centred(each)) != ZERO]
            return parts[0] if vector.op == "+" and len(parts) == 1 else Apply(vector.op, *parts)
        if (at := self._scaled(vector)) is not None and vector.parts[at].type.is_array:
            return vector.with_parts(
                *(self._centred(e) if k == at else self._constant(e) for k, e in enumerate(vector.parts))
            )
        return self._moment("centred", vector)

    def _moment(self, kind: str, term: Term) -> Term:
        """An unknown function of the constants in the term."""
        arguments: list[Term] = []

        def form(part: Term, bound: frozenset[str]) -> str:
            if (part.type.is_number or part.type.is_array) and self._is_constant(part) and bound.isdisjoint(part.free):
                arguments.append(self._constant(part))
                return "#"
            bound |= {part.index} if isinstance(part, Over) else set()
            head = f"{part.op} {getattr(part, 'index', '')}"
            return f"({head} {' '.join(form(each, bound) for each in part.parts)})" if part.parts else spelled(part)

        text, value = form(term, frozenset()), Type.VECTOR if term.type.is_array else Type.REAL
        parameters = tuple(Type.VECTOR if each.type.is_array else Type.REAL for each in arguments)
        if (key := (kind, text, parameters)) not in self._names:
            name = next(each for k in count(len(self._names) + 1) if (each := f"{kind}_{k}") not in self._taken)
            self._taken |= {name}
            self._names[key] = Name(name, FunctionType(parameters, value) if arguments else value)
        return self._names[key](*arguments) if arguments else self._names[key]
