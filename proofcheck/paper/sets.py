"""Which points of a step are known to lie in which sets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..core.linear import constant, linear_form, offset
from ..core.terms import ONE, Call, Term
from .facts import Fact, Kind, Offer
from .general import Occurrence
from .meanings import Meanings
from .notation.optima import Member


class Sets:
    def __init__(self, meanings: Meanings, step: Fact, offers: Sequence[Offer]) -> None:
        own = meanings.link(step).members if "in" not in step.clause.chain.ops else ()
        self._stated = {*meanings.guards(step).members, *own}
        self._in_every_round: list[tuple[Member, str, bool]] = []  # with the index, and whether a rule says so
        for fact in (each.fact for each in offers if not each.need and not meanings.link(each.fact).doubts):
            for member in meanings.link(fact).members if not meanings.guards(fact).problem else ():
                self._stated |= set() if fact.clause.guards else {member}
                indices = meanings.arbitrary_indices(fact, member.point)
                self._in_every_round += [(member, each, fact.kind == Kind.DEFINITION) for each in indices]

    def needs(self, members: Iterable[tuple[Occurrence, str]]) -> tuple[str, ...]:
        """That each point is in its set, where nothing shows it."""
        return tuple(str(Member(each.term, name)) for each, name in members if not self.contains(name, each))

    def contains(self, name: str, point: Occurrence) -> bool:
        return Member(point.term, name) in self._stated or any(
            member.set == name and self._is_a_term_of(point, member, index, is_rule)
            for member, index, is_rule in self._in_every_round
        )

    def _is_a_term_of(self, point: Occurrence, member: Member, index: str, is_rule: bool) -> bool:
        """A rule says nothing of the first term of its sequence."""
        pattern = member.point
        if (own := _index_in(point.term, pattern, index)) is None:
            return False
        firsts = (_index_in(each.point, pattern, index) for each in self._stated if each.set == member.set)
        starts = [value for each in firsts if each is not None and (value := constant(each)) in (0, 1)]
        if not is_rule or starts:
            return bool(own.free) or (constant(own) or 0) >= min(starts, default=1)
        shift = max(offset(each, index) or 0 for each in pattern.parts)
        return bool(own.free) and not point.scope and linear_form(own).get(ONE, 0) >= max(1, shift)


def _index_in(term: Term, pattern: Term, index: str) -> Term | None:
    """What the term has where the pattern has this index, if they agree in all else."""
    if not isinstance(term, Call) or term.parts[:1] != pattern.parts[:1]:
        return None
    pairs = list(zip(term.parts, pattern.parts, strict=True))
    own = [one for one, other in pairs if offset(other, index) is not None]
    if len(own) != 1 or not all(a == b or offset(b, index) is not None for a, b in pairs):
        return None
    # A half step x_{t+1/2} is no term of the sequence x_t.
    steps = (linear_form(a - b).values() for a, b in pairs if a != b)
    return own[0] if all(each.denominator == 1 for step in steps for each in step) else None
