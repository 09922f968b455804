"""Taking a goal apart, and trying the tactics on what is left."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from ..core.operations import Form, form_of
from ..core.terms import ZERO, Apply, Bind, Call, Item, Over, Term
from ..core.traverse import substitute, subterms
from ..errors import IllFormed
from ..meter import Spent
from .array_tactics import for_matrices, is_over_coordinates, reductions
from .averaging import by_values, mean_facts, past_stated_bounds, pointwise
from .both_sides import by_exponentials, by_logarithms, squaring
from .bounds import bounds, partners_in, through_arguments
from .by_parts import by_parts
from .calculus import Calculus, by_naming
from .cases import any_of, by_cases, doubtful_bases, kinks
from .centring import centred, recentred
from .certificates import by_squares, has_gradient_steps, is_about_a_method
from .conditioning import by_conditioning
from .double_sums import by_entropy, pairwise
from .drift import by_distance
from .elimination import Elimination, without_known_factors
from .exponential_weights import by_exponential_weights
from .facts import learn_nested, update_rules
from .goals import gap_of, is_mean
from .induction import by_closed_forms, by_contraction, by_induction, by_invariant, on_horizon
from .integrals import Totals, totals_in
from .jensen import by_jensen
from .logic import rules
from .logic.context import Context, Theorem
from .logic.formulas import FALSE
from .logic.polynomials import Poly
from .logic.quantifiers import from_definition
from .printed_sums import by_printed_sums
from .quantified import by_generic_value, quantified_facts
from .session import Session
from .set_facts import set_facts
from .stated_rates import by_stated_rate
from .summing import by_log_of_sum, compares_sums, sum_bounds, telescoped, termwise, triangles
from .tails import concentration
from .textbook import by_standard_bounds
from .unrolling import by_unrolling
from .weighting import by_weights

Tactic = Callable[[], Theorem | None]

_MOST_EXTRA_FACTS = 60
_SHARE = 0.7  # of a tactic's work, the most that one tactic inside it may take


class Tactics:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._may_induct = True
        self._nesting = 0

    def briefly(self, context: Context, goal: Term) -> Theorem | None:
        return self.prove(context, goal, 0)

    def prove(self, context: Context, goal: Term, depth: int, may_induct: bool = True) -> Theorem | None:
        session = self.session
        if known := session.memo.get(("proved", context, goal)):
            return known  # type: ignore[return-value]
        attempt = ("tried", context, goal, depth, session.effort, may_induct and self._may_induct)
        if attempt in session.memo or session.is_false(context, goal):
            return None
        session.memo[attempt], before = True, self._may_induct
        self._may_induct &= may_induct
        try:
            theorem = self._taken_apart(context, goal, depth)
        except Spent:
            del session.memo[attempt]  # with more work it may yet succeed
            raise
        finally:
            self._may_induct = before
        if theorem is None and session.meter.is_spent:  # its last tactic was cut short
            del session.memo[attempt]
        session.memo["proved", context, goal] = theorem
        return theorem

    def given(
        self, context: Context, goal: Term, facts: Sequence[Theorem], depth: int, may_induct: bool = True
    ) -> Theorem | None:
        """In a context of its own, where an equation among the facts rewrites the goal."""
        inner = self.session.assuming(context, *(each.statement for each in facts))
        proved = self.prove(inner, goal, depth, may_induct)
        return proved and rules.detached(context, rules.discharged(proved, inner), facts)

    def _taken_apart(self, context: Context, goal: Term, depth: int) -> Theorem | None:
        session = self.session
        match goal:
            case Over("ForAll", body, name, low, high) if all(each.type.is_whole for each in (low, high)):
                index = context.unused("#n", goal)
                body = substitute(body, {name: index})
                inner = session.assuming(context, low <= index, index <= high, fresh=index, about=body)
                learn_nested(session, inner, index)
                nests = not is_over_coordinates(session.theory, goal)
                if proved := self._first(self._generic(inner, body, goal, context, depth), nests):
                    return (
                        proved
                        if proved.statement == goal
                        else rules.generalised(context, goal, index, rules.discharged(proved, inner))
                    )
                return None
            case Apply("converges" | "differentiable"):
                return session.side_condition(context, goal)
            case Bind("Every"):
                return by_generic_value(self, context, goal, depth)
            case _ if form_of(goal) in (Form.FUNCTIONAL, Form.LAW):
                return self._stated_or_defined(context, goal, depth)
            case Apply("and", parts):
                return self._all(context, goal, parts, depth)
            case Apply("surely", (condition,)):
                return (proved := self.prove(context.sure, condition, depth)) and rules.surely_true(proved)
            case Apply("implies", (*premises, conclusion)):
                inner = session.assuming(context, *premises)
                return (proved := self.prove(inner, conclusion, depth)) and rules.discharged(proved, inner)
            case Apply("or", (first, *others)):
                if context.holds(~first):
                    return session.linear(context, goal, [self.prove(context, any_of(others), depth)])
                inner = session.assuming(context, first.parts[0] if first.op == "not" else ~first)
                proved = self.prove(inner, any_of(others), depth)
                return session.linear(context, goal, [proved and rules.discharged(proved, inner)])
        return self._relation(context, goal, depth)

    def _stated_or_defined(self, context: Context, goal: Term, depth: int) -> Theorem | None:
        if (stated := self.session.side_condition(context, goal)) or form_of(goal) == Form.LAW:
            return stated or self.session.closed(context, goal)
        return self.session.applied(context, from_definition(context, goal), partial(self.prove, depth=depth))

    def _relation(self, context: Context, goal: Term, depth: int) -> Theorem | None:
        session = self.session
        if context.translator.formula(goal, False) is FALSE:
            return session.linear(context, goal, [])
        if not depth and context.translator.formula(goal) is FALSE:  # only a contradiction can give it
            return self._first(
                iter([partial(session.closed, context, goal), partial(self._with_more_facts, context, goal, bounds)])
            )
        as_printed = (partial(each, self, context, goal) for each in (by_standard_bounds, by_stated_rate))
        if theorem := self._first(islice(as_printed, 1 + (depth > 0)), nests=False):
            return theorem
        if totals_in(goal) and (theorem := self._first(Totals(self, context, goal, depth).tactics(), nests=False)):
            return theorem
        if depth > 0 and (theorem := self._first(concentration(self, context, goal), nests=False)):
            return theorem
        if theorem := self._first(by_parts(session, context, goal), nests=False):
            return theorem
        atoms = [context.atoms.terms[each] for each in sorted(session.atoms_of(context, goal))]
        for test in [each.parts[0] for each in atoms if each.op == "if"][:1]:
            at_once = self._first(iter([lambda: session.closed(context, goal)]))
            return at_once or by_cases(self, context, goal, (test, ~test), depth)
        if depth > 0 and _has_a_sum(goal) and (theorem := self._first(self._by_terms(context, goal, depth), False)):
            return theorem
        is_of_sums = not session.theory.statement.is_plain and _has_a_sum(goal)  # for the triangle inequality
        keeps_roots = is_of_sums or (_is_inductive(session, goal) and not has_gradient_steps(session, goal))
        squares = None if keeps_roots else squaring(self, context, goal)
        if squares and (theorem := session.restated(context, goal)):  # squaring would hide the likeness
            return theorem
        if squares and (proved := session.applied(context, squares, partial(self.prove, depth=depth))):
            return session.linear(context, goal, [proved])
        if session.theory.has_sizes and (theorem := self._first(reductions(self, context, goal, depth), nests=False)):
            return theorem
        return self._first(self._for_relation(context, goal, depth))

    def _by_terms(self, context: Context, goal: Term, depth: int) -> Iterator[Tactic]:
        yield partial(by_exponential_weights, self, context, goal)
        if gap_of(goal) and any(isinstance(each, Call) for each in subterms(goal)):
            yield partial(by_printed_sums, self, context, goal)
        yield from [partial(self._termwise, context, goal, depth)] if compares_sums(goal) else []
        yield partial(by_log_of_sum, self, context, goal, depth)
        yield partial(recentred, self, context, goal, depth)

    def _generic(self, inner: Context, body: Term, goal: Over, context: Context, depth: int) -> Iterator[Tactic]:
        may_induct = self._may_induct
        if updates := update_rules(self.session, inner, body):
            yield lambda: self.given(inner, body, updates, depth, may_induct=False)
        if is_over_coordinates(self.session.theory, goal):  # no coordinate follows from the one before
            yield lambda: self.prove(inner, body, depth)
            return
        yield lambda: self.prove(inner, body, depth, may_induct=False)
        if may_induct and depth > 0:
            yield lambda: by_induction(self, context, goal, depth - 1)
            yield lambda: self.prove(inner, body, depth)

    def _all(self, context: Context, goal: Term, parts: Sequence[Term], depth: int) -> Theorem | None:
        proofs = []
        for part in parts:
            if (proved := self.prove(context, part, depth)) is None:
                return None
            proofs.append(proved)
        return self.session.linear(context, goal, proofs)

    def _first(self, tactics: Iterator[Tactic], nests: bool = True) -> Theorem | None:
        """One that only restates the goal leaves the work of a tactic to the tactics inside it, and gets more."""
        share = _SHARE**self._nesting * (1 if nests else 2)
        for tactic in tactics:
            self._nesting += nests
            try:
                self.session.meter.spend()
                with self.session.meter.allowing(self.session.effort.work * share):
                    if theorem := tactic():
                        return theorem
            except (IllFormed, RecursionError):
                continue
            finally:
                self._nesting -= nests
        return None

    def _for_relation(self, context: Context, goal: Term, depth: int) -> Iterator[Tactic]:
        session, sign = self.session, gap_of(goal)
        factored = sign and without_known_factors(self, context, *sign)
        inductive = depth > 0 and self._may_induct and _is_inductive(session, goal)
        if inductive:
            yield partial(by_unrolling, self, context, goal, depth)
            yield partial(by_distance, self, context, goal, depth)
        if factored and not inductive:
            yield lambda: session.linear(context, goal, [factored()])
        yield lambda: session.closed(context, goal)
        if is_of_a_method := sign is not None and is_about_a_method(session, context, goal):
            yield from self._for_a_method(context, goal, depth)
        if depth > 0 and _has_a_sum(goal):
            yield partial(centred, self, context, goal)
        has_means = not session.theory.statement.is_plain and any(map(is_mean, subterms(goal)))
        if sign is not None and not session.theory.statement.is_plain and not (inductive and _has_a_sum(goal)):
            yield partial(self._by_weights, context, goal, has_means)
        yield lambda: self._with_more_facts(context, goal, bounds)
        if sign is not None and depth > 0 and not is_of_a_method and not inductive:
            yield partial(by_squares, session, context, goal)
        yield from for_matrices(self, context, goal, depth) if session.theory.has_sizes else ()
        if has_means:
            yield from self._for_means(context, goal, 0 if inductive else depth)
        if inductive:
            yield from self._over_sums(context, goal, depth)
        if sign is not None and not factored:
            yield partial(self._by_elimination, context, goal, 0)
        if depth > 0:
            yield from () if inductive else self._over_sums(context, goal, depth)
            yield from self._others(context, goal, depth)
            yield from [partial(pointwise, self, context, goal, depth)] if has_means else []
        yield from self._last_resorts(context, goal, depth, factored if inductive else None)

    def _for_a_method(self, context: Context, goal: Term, depth: int) -> Iterator[Tactic]:
        may_induct = depth > 0 and self._may_induct
        yield from [partial(by_contraction, self, context, goal, depth)] if may_induct else []
        yield partial(by_squares, self.session, context, goal)
        if may_induct and not _has_a_sum(goal):
            yield from islice(on_horizon(self, context, goal, depth, with_potentials=False), 1)
            yield partial(by_invariant, self, context, goal, depth)

    def _last_resorts(self, context: Context, goal: Term, depth: int, factored: Tactic | None) -> Iterator[Tactic]:
        if gap_of(goal) is not None and (depth > 1 or factored):
            yield partial(self._by_elimination, context, goal, depth)
        if factored:
            yield lambda: self.session.linear(context, goal, [factored()])
        if depth > 0:
            yield partial(pairwise, self, context, goal, depth)
        yield lambda: self._with_more_facts(context, goal, lambda _, *rest: list(sum_bounds(self, *rest)))
        yield from [partial(through_arguments, self.session, context, goal)] if depth > 0 else []

    def _for_means(self, context: Context, goal: Term, depth: int) -> Iterator[Tactic]:
        session = self.session
        if any(context.atoms.terms[atom].op == "Prefix" for atom in session.atoms_of(context, goal)) and depth > 0:
            yield lambda: self._termwise(context, goal, depth)  # taking the mean has moved a sum outside
        if not (session.theory.fields and _is_inductive(session, goal) and _has_a_sum(goal)):
            yield partial(past_stated_bounds, self, context, goal, 0)
            yield partial(pointwise, self, context, goal, 0)
        yield lambda: session.closed(context, goal, mean_facts(self, context, goal))
        yield from [partial(by_values, self, context, goal, depth)] if depth > 0 else []
        if session.theory.fields:
            yield partial(by_conditioning, self, context, goal, 0)

    def _termwise(self, context: Context, goal: Term, depth: int) -> Theorem | None:
        sign = gap_of(goal)
        return sign and self.session.linear(context, goal, [termwise(self, context, *sign, depth)])

    def _by_elimination(self, context: Context, goal: Term, depth: int) -> Theorem | None:
        gap, strict = gap_of(goal) or (ZERO, True)
        proved = Elimination(self, context, goal, depth).prove(context.algebra.normal(gap), strict)
        return self.session.linear(context, goal, [proved])

    def by_tactics(self, context: Context, goal: Term, depth: int) -> Theorem | None:
        tactics = chain(self._over_sums(context, goal, depth), self._others(context, goal, depth))
        return self._first(tactics) if depth > 0 else None

    def _over_sums(self, context: Context, goal: Term, depth: int) -> Iterator[Tactic]:
        yield partial(by_jensen, self, context, goal, depth)
        yield partial(telescoped, self, context, goal)
        yield partial(by_entropy, self, context, goal)
        if (sign := gap_of(goal)) is not None:
            yield lambda: self.session.linear(context, goal, [termwise(self, context, *sign, depth)])
        elif goal.op == "==" and not goal.parts[0].type.is_array:
            yield partial(self._equal_termwise, context, goal, depth)
        if self._may_induct and any(isinstance(each, Over | Item) for each in subterms(goal)):
            yield from on_horizon(self, context, goal, depth)

    def _equal_termwise(self, context: Context, goal: Term, depth: int) -> Theorem | None:
        left, right = goal.parts
        at_most = termwise(self, context, right - left, False, depth)
        return at_most and self.session.linear(
            context, goal, [at_most, termwise(self, context, left - right, False, depth)]
        )

    def _others(self, context: Context, goal: Term, depth: int) -> Iterator[Tactic]:
        session, sign = self.session, gap_of(goal)
        for base in doubtful_bases(self, context, goal)[:1]:
            yield partial(by_cases, self, context, goal, (base > ZERO, Apply("==", base, ZERO)), depth)
        if sign is not None:
            yield lambda: by_logarithms(self, context, goal, *sign, depth)
            yield lambda: session.linear(context, goal, [Calculus(self).prove(context, *sign)])
            yield lambda: session.linear(context, goal, [by_naming(self, context, *sign)])
            yield lambda: by_exponentials(self, context, goal, *sign, depth)
            for test in kinks(context, goal, session)[:1]:
                yield partial(by_cases, self, context, goal, (test, ~test), depth)
        elif goal.op in ("==", "!=") and not (goal.parts[0] - goal.parts[1]).type.is_array:
            left, right = goal.parts
            for parts in [(left <= right, left >= right)] if goal.op == "==" else [(left < right,), (left > right,)]:
                yield partial(self._all, context, goal, parts, depth)
        if self._may_induct:
            yield lambda: by_closed_forms(self, context, goal, depth)
            yield from on_horizon(self, context, goal, depth)

    def _with_more_facts(self, context: Context, goal: Term, more: Callable[..., list[Theorem]]) -> Theorem | None:
        extra = self._more_facts(context, goal, more)
        return self.session.closed(context, goal, extra[:_MOST_EXTRA_FACTS]) if extra else None

    def _by_weights(self, context: Context, goal: Term, has_means: bool) -> Theorem | None:
        session, extra = self.session, self._more_facts(context, goal, bounds)
        extra += mean_facts(self, context, goal, by_shape=False) if has_means else []
        own, partners = session.atoms_of(context, goal), partners_in(session, context, goal)
        for size in (each for each in partners if each.op == "norm"):
            extra += triangles(self, context, size)
        # What the first facts bring in may have a bound of its own, as a distance has in a set.
        atoms = frozenset().union(*(session.atoms_of(context, each.statement) for each in extra))
        for atom in (context.atoms.terms[each] for each in sorted(atoms - own)):
            extra += [] if is_mean(atom) else set_facts(session, context, atom, partners)
            extra += quantified_facts(session, context, atom, partners)
        return by_weights(session, context, goal, extra)

    def _more_facts(self, context: Context, goal: Term, more: Callable[..., list[Theorem]]) -> list[Theorem]:
        session, algebra = self.session, context.algebra
        gap = next(iter(context.translator.formula(goal).polys), Poly({}))
        atoms = set(session.atoms_of(context, goal)).union(
            *(
                session.atoms_of(context, each.statement)
                for each in session.gathered(context, goal)
                if each.rule == "assumed"
            )
        )
        partners = [*partners_in(session, context, goal), *(algebra.atoms[each] for each in sorted(atoms))]
        extra = [fact for atom in sorted(atoms) for fact in more(session, context, atom, gap, partners)]
        return list({each.statement: each for each in extra}.values())


def _is_inductive(session: Session, goal: Term) -> bool:
    """Whether it has a recurrence, or a sum whose terms look back at earlier ones."""
    overs = [each for each in subterms(goal) if isinstance(each, Over)]
    nested = any(isinstance(part, Over) and each.index in part.free for each in overs for part in subterms(each.body))
    return nested or not goal.free.isdisjoint(session.theory.unfoldable) or any(each.op == "Product" for each in overs)


def _has_a_sum(goal: Term) -> bool:
    return any(isinstance(each, Over) for each in subterms(goal))
