"""Proving a goal from what the user has supplied: hints, citations, and the steps of its own proof."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from ..claims.hints import Citation, Folded
from ..core.terms import Over, Term
from ..core.traverse import subterms
from ..errors import IllFormed
from .citing import instance_of
from .facts import learn_nested
from .goals import gap_of
from .logic import rules
from .logic.context import Context, Theorem
from .logic.folding import are_alike
from .matching import best_match
from .request import Request
from .session import Prover
from .transitivity import by_transitivity, summed

_MOST_CASES = 2
_MOST_LINKS = 4


class Chaining:
    def __init__(self, prover: Prover, request: Request) -> None:
        self._prover, self._session, self._request = prover, prover.session, request
        self.unused_hints = [each for each in request.hints if not isinstance(each, Folded)]
        self._links: dict[object, Theorem] = {}  # each may be an implication, whose premises hold in only some cases

    def take_hints(self) -> None:
        """In order, so that each may use those before it."""
        session, root = self._session, self._session.root
        prove = partial(self._prover.prove, depth=session.effort.depth)
        premise = self._premise if session.effort.depth == 1 else prove
        for hint in list(self.unused_hints):
            with suppress(IllFormed):
                if isinstance(hint, Citation) and hint.over:
                    link = theorem = self._over_range(hint, premise)
                elif isinstance(hint, Citation):
                    link, theorem = self._cited(hint, premise)
                else:
                    fact = session.theory(hint)
                    link = theorem = self.prove(root, fact) or prove(root, fact)
                if link:
                    self._links[hint] = theorem or link
                if theorem:
                    session.learn(theorem)
                    self.unused_hints.remove(hint)
        for id in self._request.earlier:
            with suppress(IllFormed):
                if id not in self._links and (link := instance_of(root, Citation(id), self._request.proofs)):
                    self._links[id] = link

    def _cited(
        self, citation: Citation, prove: Callable[[Context, Term], Theorem | None]
    ) -> tuple[Theorem | None, Theorem | None]:
        """An instance and its conclusion. Names keep their meaning, unless the goal has the conclusion's very form."""
        session, root, proofs = self._session, self._session.root, self._request.proofs
        guesses: list[Mapping[str, Term]] = [{}]
        if citation.id in proofs and (sequent := proofs[citation.id].sequent):
            facts = [each.statement for each in session.facts(root)]
            if match := best_match(sequent, session.attempt.goal, facts):
                guesses.insert(0 if match.is_exact else 1, match.values)
        first = None
        for guessed in guesses:
            with suppress(IllFormed):
                link = instance_of(root, citation, proofs, guessed=guessed)
                if theorem := link and session.applied(root, link, prove):
                    return link, theorem
                first = first or link
        return first, None

    def _over_range(self, citation: Citation, prove: Callable[[Context, Term], Theorem | None]) -> Theorem | None:
        session, root = self._session, self._session.root
        (name,), (low, high) = citation.over[0].free, map(session.theory, citation.over[1:])
        index = root.unused("#n", low, high)
        inner = session.assuming(root, low <= index, index <= high, fresh=index)
        learn_nested(session, inner, index)
        link = instance_of(inner, citation, self._request.proofs, {name: index})
        universal = (each for each in session.facts(root) if each.statement.op == "ForAll")
        alike = [each for each in universal if each.statement.parts[1:] == (low, high)]

        def premise(context: Context, condition: Term) -> Theorem | None:
            return prove(context, condition) or self._as_instance(context, condition, alike, index)

        if (theorem := link and session.applied(inner, link, premise)) is None:
            return None
        goal = Over("ForAll", index.name, theorem.statement, low, high)
        return rules.generalised(root, goal, index, rules.discharged(theorem, inner))

    def _as_instance(self, context: Context, goal: Term, universal: list[Theorem], index: Term) -> Theorem | None:
        """Of one of these facts. No trigger finds the index where it is only the limit of a sum."""
        if goal.op == "surely":
            proved = self._as_instance(context.sure, goal.parts[0], universal, index)
            return proved and rules.surely_true(proved)
        instances = (self._session.applied(context, rules.instance(each, index)) for each in universal)
        return self._stated(context, goal, list(filter(None, instances)))

    def _usable(self, context: Context) -> dict[Theorem, Theorem | None]:
        """The conclusions of the links. In an argument that works backwards, each is a premise of an earlier one."""
        session = self._session
        usable: dict[Theorem, Theorem | None] = dict.fromkeys(self._links.values())

        def premise(context: Context, condition: Term) -> Theorem | None:
            facts = [each for each in usable.values() if each is not None]
            return self._premise(context, condition) or (session.linear(context, condition, facts) if facts else None)

        for link in reversed(usable):
            usable[link] = session.applied(context, link, premise)
        # In one that works forwards, those before it give its premise.
        for link in [each for each, fact in usable.items() if fact is None]:
            if facts := list(filter(None, usable.values())):
                usable[link] = session.applied(context, link, partial(self._from_facts, facts))
        return usable

    def _from_facts(self, facts: list[Theorem], context: Context, condition: Term) -> Theorem | None:
        session = self._session
        if (stated := self._premise(context, condition)) or _has_binder(condition):
            return stated
        own = session.atoms_of(context, condition)
        is_near = any(
            len(own & session.atoms_of(context, each.statement)) > 1 for each in facts if gap_of(each.statement)
        )
        is_worth = is_near and not session.is_false(context, condition)
        return session.closed(context, condition, facts) if is_worth else None

    def _premise(self, context: Context, condition: Term) -> Theorem | None:
        session = self._session
        if stated := self._stated(context, condition, session.facts(context)):
            return stated
        if condition.op == "surely":
            sure, inside = context.sure, condition.parts[0]
            proved = self._stated(sure, inside, session.facts(sure)) or self._prover.briefly(sure, inside)
            return proved and rules.surely_true(proved)
        if _has_binder(condition):
            return self._prover.briefly(context, condition)
        return session.side_condition(context, condition)

    def _stated(self, context: Context, goal: Term, facts: list[Theorem]) -> Theorem | None:
        """A fact that is spelled like the goal needs no normal form, which for a large mean is costly."""
        alike = (each for each in facts if each.statement.free == goal.free)
        fact = next((each for each in alike if are_alike(context.theory, each.statement, goal)), None)
        return fact and rules.renamed(context, fact, goal)

    def prove(self, context: Context, goal: Term, cases: int = _MOST_CASES) -> Theorem | None:
        session, depth = self._session, self._session.effort.depth
        usable = self._usable(context)
        facts = list(filter(None, usable.values()))
        if stated := self._stated(context, goal, facts):
            return stated
        sums = [each for fact in facts for each in summed(session, context, goal, fact)]
        if facts and (theorem := session.linear(context, goal, [*facts, *sums])):
            return theorem
        # Before the tactics, which would take the goal apart and so hide how it matches the facts.
        if facts and len(facts) == len(usable) and (theorem := session.closed(context, goal, [*facts, *sums])):
            return theorem
        with suppress(IllFormed), session.meter.allowing(session.effort.work):
            if theorem := self._through(context, goal, [*facts, *sums], _MOST_LINKS):
                return theorem
        unusable = [link for link, fact in usable.items() if fact is None]
        if cases and (doubt := self._open_premise(context, unusable)) is not None:
            yes, no = session.assuming(context, doubt), session.assuming(context, ~doubt)
            otherwise = self._prover.prove(no, goal, depth)
            if otherwise and (proved := self.prove(yes, goal, cases - 1)):
                return session.linear(context, goal, [rules.discharged(proved, yes), rules.discharged(otherwise, no)])
        new = [each for each in facts if each not in session.facts(context)]
        return self._prover.given(context, goal, new, depth) if new else None

    def _through(self, context: Context, goal: Term, facts: list[Theorem], links: int) -> Theorem | None:
        session = self._session

        def prove(rest: Term, others: list[Theorem]) -> Theorem | None:
            further = self._through(context, rest, others, links - 1) if links > 1 else None
            return further or self._prover.prove(context, rest, session.effort.depth)

        return by_transitivity(session, context, goal, [part for each in facts for part in rules.parts(each)], prove)

    def _open_premise(self, context: Context, links: list[Theorem]) -> Term | None:
        """One that is neither proved nor disproved, and so may be split into cases."""
        premises = (each for link in links for each in link.statement.parts[:-1] if not isinstance(each, Over))
        return next((each for each in premises if not self._premise(context, each) and not context.holds(~each)), None)


def _has_binder(condition: Term) -> bool:
    return any(each.op == "ForAll" for each in subterms(condition))
