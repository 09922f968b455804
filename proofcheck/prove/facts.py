"""What is always worth knowing about an atom: its sign, its size beside 1, and what the hypotheses say of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations

from ..core.laws import Occasion
from ..core.linear import constant, linear_form, offset
from ..core.operations import binder_of, unfold
from ..core.ops.calculus import RANGED
from ..core.ops.norms import norm
from ..core.terms import ONE, ZERO, Apply, Bind, Item, Number, Over, Term
from ..core.traverse import conjuncts, substitute, subterms
from ..core.types import Type
from ..errors import IllFormed
from .conditioning import coarser_facts
from .goals import has_index, indexed, inside, is_mean
from .logic import rules
from .logic.algebra import as_root
from .logic.analysis import enclosed
from .logic.context import Context, Theorem
from .logic.theory import Theory
from .matrix_facts import own_matrix_facts, well_formed_law, written_matrix_facts
from .session import Session
from .set_facts import membership
from .triggers import slotted, triggered

_DIGITS = 24
_SPECTRAL = ("eig_max", "det")


def atom_facts(session: Session, context: Context, atom: int) -> list[Theorem]:
    term = context.atoms.terms[atom]
    owner = context.owner(term)
    own = session.once(("facts", owner, atom), lambda: list(filter(None, _own(session, owner, term))), [])
    found, done = list(own), set[Theorem]()
    # An instance of a ForAll inside another is a new one.
    while new := [each for each in universals(session, context) if each not in done]:
        done.update(new)
        for each in new:
            found += session.once(
                ("instances", context, atom, each), partial(_instances, session, context, term, each), []
            )
        if not session.theory.has_sizes:
            break
    if is_mean(term) and session.theory.fields:
        found += coarser_facts(context, term, [*found, *session.facts(context)])
    return found


def _own(session: Session, context: Context, term: Term) -> Iterator[Theorem | None]:
    if not term.free and not as_root(term):
        is_ranged = term.op in RANGED
        if bounds := next(
            filter(None, (enclosed(context, term, e) for e in ((10, 5, 2) if is_ranged else (_DIGITS,)))), None
        ):
            yield bounds
            return
    if session.theory.has_sizes:
        yield from own_matrix_facts(session, context, term)
    for name, values in triggered(Occasion.ALWAYS, term):
        law = session.law(context, name, **values)
        if isinstance(law.statement, Over):
            session.learn(law)
        else:
            yield _by_terms(session, context, law) if isinstance(term, Over) else law
    if term.op == "distance":
        yield from membership(session, context, term)
    if term.op == "**" and not as_root(term):
        yield from power_facts(session, context, *term.parts)
    if term.type.is_number:
        yield from _signs(session, context, term)
    for item in _items(term):
        if item.name in session.theory.unfoldable:
            session.sources.learn_signs(session, item.name)


def _signs(session: Session, context: Context, term: Term) -> Iterator[Theorem | None]:
    match term:
        case Apply("E" | "E_given", (random, *field)) if not _is_adrift(context, term):
            signs = (session.side_condition(context.sure, e) for e in (random > ZERO, random >= ZERO, random <= ZERO))
            yield (proved := next(filter(None, signs), None)) and rules.averaged(proved, *field)
        case Over("Prefix") if not _is_adrift(context, term):
            yield from _signs_of_sum(session, context, term)
        case Item(name) if name in session.theory.folded:
            definition = rules.by_definition(context, term)
            if proved := session.side_condition(context, definition.statement.parts[1] >= ZERO):
                yield session.linear(context, term >= ZERO, [definition, proved])


def as_written(session: Session, context: Context, statements: list[Term]) -> list[Theorem]:
    """What normal forms hide, such as that a square multiplied out is a square."""
    terms = list(dict.fromkeys(part for each in statements for part in inside(each) if isinstance(part, Apply)))
    squares = [each for each in terms if each.op == "**" and each.parts[0].op == "norm"]
    vectors = [each.parts[0].parts[0] for each in squares]
    found = [("vector-square", {"u": each}) for each in vectors if len(context.algebra.normal(each).terms) > 1]
    for position, term in enumerate(
        [*terms, *(each for v in vectors for each in _unfolded_distances(session.theory, v))]
    ):
        found += triggered(Occasion.AS_WRITTEN, term, terms[position + 1 :])
    laws = [law for name, values in found if (law := well_formed_law(session, context, name, values))]
    return [*laws, *(written_matrix_facts(session, context, terms) if session.theory.has_sizes else ())]


def _unfolded_distances(theory: Theory, difference: Term) -> Iterator[Term]:
    """norm(x[t] - v)**2, with a recurrence's rule in place of its term."""
    form = linear_form(difference)
    for item, other in permutations(form) if sorted(form.values()) == [-1, 1] else ():
        if isinstance(item, Item) and item.name in theory.unfoldable and theory.recurrences[item.name].rule is not None:
            yield norm(Apply("+", theory.rule_at(item.name, item.index, item.places), -other)) ** 2


def power_facts(session: Session, context: Context, base: Term, exponent: Term) -> Iterator[Theorem | None]:
    def law(name: str, **values: Term | int) -> Theorem:
        return session.law(context, name, x=base, **values)

    if context.holds(base > ZERO):
        yield session.applied(context, law("positive-power", y=exponent))
    else:
        yield from (law(name, y=exponent) for name in ("positive-power", "non-negative-power", "power-of-zero"))
        if isinstance(exponent, Number) and exponent.type.is_whole and exponent.value > 1:  # too high to multiply out
            half, is_odd = divmod(int(exponent.value), 2)
            yield law("even-power", n=half)
            yield law("next-power", n=2 * half) if is_odd else None
    low, high = context.holds(base <= ONE), context.holds(base >= ONE)
    start = ONE if context.holds(exponent >= ONE) else ZERO
    pairs = [(start, exponent)] if context.holds(exponent >= ZERO) else [(ZERO, exponent), (exponent, ZERO)]
    for name in ["falling-powers"] if low else ["rising-powers"] if high else ["falling-powers", "rising-powers"]:
        for y, z in pairs:
            yield simplified(session, context, law(name, y=y, z=z))
            if not context.holds(exponent >= ONE):
                yield simplified(session, context, law(f"strictly-{name}", y=y, z=z))


def simplified(session: Session, context: Context, theorem: Theorem) -> Theorem | None:
    """Without its premises if they hold, and None if one of them fails."""
    if theorem.statement.op != "implies":
        return theorem
    if plain := session.applied(context, theorem):
        return plain
    return None if any(context.holds(~each) for each in theorem.statement.parts[:-1]) else theorem


def for_all(session: Session, context: Context, goal: Term) -> Theorem | None:
    """A ForAll whose body is a side condition."""
    if not isinstance(goal, Over):
        return session.side_condition(context, goal)
    index = context.unused("#k", goal)
    inner = context.ranging(index, goal.low, goal.high)
    body = substitute(goal.body, {goal.index: index})
    proved = [session.side_condition(inner, each) for each in conjuncts(body)]
    theorem = proved[0] if len(proved) == 1 else session.linear(inner, body, proved)
    return theorem and rules.generalised(context, goal, index, rules.discharged(theorem, inner))


def _by_terms(session: Session, context: Context, theorem: Theorem) -> Theorem | None:
    return session.applied(context, theorem, lambda inner, goal: for_all(session, inner, goal))


def _signs_of_sum(session: Session, context: Context, total: Over) -> Iterator[Theorem | None]:
    """Also of the sums that end one term earlier or later, whose normal forms have this atom too."""
    body = slotted(total)
    if not context.holds(total.high >= ONE):
        yield session.law(context, "empty-sum", a=body, lo=1, hi=total.high)
    for shift in (0, -1, 1):
        high = total.high + shift if shift else total.high
        for low in (1, 2):
            if weak := _by_terms(session, context, session.law(context, "termwise", a=0, b=body, lo=low, hi=high)):
                if shift <= 0:
                    yield weak
                if shift == 0:
                    yield _by_terms(
                        session, context, session.law(context, "strictly-termwise", a=0, b=body, lo=low, hi=high)
                    )
                break
        else:
            if shift == 0:
                yield _by_terms(session, context, session.law(context, "termwise", a=body, b=0, lo=1, hi=high))
                return
        if shift < 0:
            return


def _is_adrift(context: Context, term: Term) -> bool:
    """Normal forms also look at indices about which nothing is assumed. No hypothesis can apply to those."""
    return has_index(term.free - context.names)


def _items(term: Term) -> list[Item]:
    """The terms of sequences that an atom is made of directly."""
    parts: Iterable[Term] = (
        term.parts if term.op in ("inner", "at", "distance") else inside(term) if term.op in _SPECTRAL else [term]
    )
    return [each for each in parts if isinstance(each, Item)]


def _instances(session: Session, context: Context, term: Term, universal: Theorem) -> list[Theorem]:
    """At the indices that make one of its terms a term of the atom, or one of its sums the atom's."""
    statement, algebra = universal.statement, context.algebra
    assert isinstance(statement, Over)
    if not statement.has_whole_limits:
        return []
    items = [pair for each in inside(term) for pair in indexed(each)]
    indices = []
    for each in _under_universals(statement.body, session.theory.has_sizes):
        for place, index in indexed(each):
            if (shift := offset(index, statement.index)) is not None:
                indices += [own - Number(shift) for other, own in items if other == place]
        if (
            isinstance(each, Over)
            and isinstance(term, Over)
            and (shift := offset(each.high, statement.index)) is not None
        ):
            indices += [term.high - Number(shift)] if _is_alike(each, term) else []
            indices += [term.high + 1 - Number(shift)] if (each.op, term.op) == ("Sum", "Prefix") else []
    found = []
    for index in dict.fromkeys(algebra.term(algebra.index(each)) for each in indices if not _is_adrift(context, each)):
        owner = max(context.owner(index), universal.context, key=lambda each: len(list(each.lineage())))
        found += session.once(
            ("instance", owner, universal, index), partial(_instance, session, owner, universal, index), []
        )
    return found


def _under_universals(condition: Term, has_places: bool) -> Iterator[Term]:
    for each in inside(condition):
        yield each
        if each.op == "Every" or (each.op == "ForAll" and has_places):
            yield from _under_universals(each.parts[0], has_places)


def _is_alike(written: Over, atom: Over) -> bool:
    """Whether the one's normal form has the other's operation."""
    forms = subterms(unfold(written)) if binder_of(written).definition else [written]
    return any(isinstance(each, Over) and binder_of(each).joins == binder_of(atom).joins for each in forms)


def learn_nested(session: Session, context: Context, index: Term) -> None:
    """No atom points to a universal inside another, so the outer one is taken at each new index."""
    for fact in session.facts(context):
        outer = fact.statement
        if isinstance(outer, Over) and outer.op == "ForAll" and any(isinstance(e, Over) for e in conjuncts(outer.body)):
            with suppress(IllFormed):
                if inner := session.applied(context, rules.instance(fact, index)):
                    session.learn(inner)


def universals(session: Session, context: Context) -> list[Theorem]:
    return [each for each in session.facts(context) if each.statement.op == "ForAll"]


def _ties_neighbours(universal: Term) -> bool:
    assert isinstance(universal, Over)
    items = [pair for each in inside(universal.body) for pair in indexed(each)]
    places = {(place, shift) for place, index in items if (shift := offset(index, universal.index)) is not None}
    return any(name == other and shift != moved for (name, shift), (other, moved) in combinations(places, 2))


def _instance(session: Session, context: Context, universal: Theorem, index: Term) -> list[Theorem]:
    # Where each term is tied to its neighbour, instances that may be out of range would lead on without end.
    strip = session.applied if _ties_neighbours(universal.statement) else partial(simplified, session)
    try:
        theorem = strip(context, rules.instance(universal, index))
    except IllFormed:  # the index is random, and stands inside a mean
        return []
    found = [] if theorem is None else rules.parts(theorem)
    for each in found:
        if isinstance(each.statement, Over | Bind):
            session.learn(each)
    return [each for each in found if not isinstance(each.statement, Over | Bind)]


def update_rules(session: Session, context: Context, goal: Term) -> list[Theorem]:
    """What hypotheses such as ForAll(x[s + 1] == x[s] - g[s], ...) say of the latest terms in the goal."""
    found = []
    for universal in universals(session, context):
        over = universal.statement
        for equation in conjuncts(over.body) if isinstance(over, Over) else ():
            item = equation.parts[0] if equation.op == "==" else None
            if not isinstance(item, Item) or (lead := offset(item.index, over.index)) is None:
                continue
            indices = [each.index for each in inside(goal) if isinstance(each, Item) and each.name == item.name]
            ahead = {k: each for each in indices if (k := constant(each - indices[0])) is not None}
            if len(ahead) > 1 and (latest := ahead[max(ahead)]).type is Type.INT:
                found.append(session.applied(context, rules.instance(universal, latest - lead)))
    return [part for each in found if each for part in rules.parts(each)]
