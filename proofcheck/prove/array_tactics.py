"""Taking a goal about arrays to one about numbers: by coordinates, in an eigenbasis, or by an equation of matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import permutations

from ..core.coordinates import entry
from ..core.operations import unfold
from ..core.ops.arrays import over
from ..core.ops.matrices import transpose
from ..core.ops.norms import norm
from ..core.ops.powers import sqrt
from ..core.ops.spectra import opnorm
from ..core.symmetry import factors_of, is_symmetric
from ..core.terms import ONE, ZERO, Apply, Call, Item, Name, Number, Over, Term
from ..core.traverse import replaced, rewrite, substitute, subterms
from ..core.types import Type
from .coordinate_facts import bounded_maximum, learn_coordinates
from .double_sums import pairwise
from .functions import Functions
from .goals import as_sum, gap_of, inside, positive, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .logic.rotation import has_no_basis, in_an_eigenbasis, is_diagonal
from .logic.theory import Theory
from .matrix_facts import MatrixFacts
from .session import Prover, Session
from .summing import termwise
from .triggers import slotted

Tactic = Callable[[], Theorem | None]

_SUMS = ("p_norm", "max_norm", "card", "trace")
_MOST_BASES = 2


def reductions(prover: Prover, context: Context, goal: Term, depth: int) -> Iterator[Tactic]:
    """To goals about one coordinate. They take no depth."""
    if _has_a_maximum(goal) and bounded_maximum(context, goal):
        yield partial(_at_the_maximum, prover, context, goal, depth)
    if context.by_coordinates:
        if goal.op in ("<=", ">=") and (small := smaller_first(goal)[0]).op == "opnorm":
            for matrix in (small.parts[0], transpose(small.parts[0])):
                yield partial(_by_gram_matrix, prover, context, goal, matrix, depth)
        if logarithms := _logarithms_of_products(prover, context, goal):
            yield partial(_as_sum_of_logarithms, prover, context, goal, logarithms[0], depth)
        yield partial(_one_at_a_time, prover, context, goal, depth)
    elif (sign := gap_of(goal)) and _is_over_places(context.theory, sign[0]):
        yield lambda: prover.session.linear(context, goal, [termwise(prover, context, *sign, depth + 1)])
    if context.by_coordinates:
        return
    if (
        not has_no_basis(context, goal)
        and written_as_sums(prover.session.theory, goal) != goal
        and not _has_matrices(goal)
    ):
        for value, fact in _bounds_on_values(prover, context, goal):
            yield partial(_by_bound, prover, context, goal, value, fact, depth)
        yield partial(_in_coordinates, prover, context, goal, depth)


def _is_over_places(theory: Theory, gap: Term) -> bool:
    """Whether its sums run over an index such as a client's, and each term has a recurrence of its own."""
    totals = [total for _, total in as_sum(gap, rules.SLOT)]
    has_recurrence = any(
        isinstance(each, Item) and each.places and each.name in theory.recurrences for each in subterms(gap)
    )
    return has_recurrence and bool(totals) and all(is_over_coordinates(theory, each) for each in totals)


def _logarithms_of_products(prover: Prover, context: Context, goal: Term) -> list[Term]:
    atoms = (context.atoms.terms[each] for each in sorted(prover.session.atoms_of(context, goal)))
    return [each for each in atoms if each.op == "log" and each.parts[0].op == "Product"] if gap_of(goal) else []


def _as_sum_of_logarithms(prover: Prover, context: Context, goal: Term, atom: Term, depth: int) -> Theorem | None:
    session, algebra, sign, product = prover.session, context.algebra, gap_of(goal), atom.parts[0]
    assert sign and isinstance(product, Over)
    law = session.law(context, "logarithm-of-a-product", a=slotted(product), lo=product.low, hi=product.high)
    if (equation := session.applied(context, law, prover.briefly)) is None:
        return None
    gap = replaced(algebra.term(algebra.normal(sign[0])), atom, equation.statement.parts[1])
    return session.linear(context, goal, [equation, prover.prove(context, positive(gap, sign[1]), depth)])


def _bounds_on_values(prover: Prover, context: Context, goal: Term) -> list[tuple[Term, Theorem]]:
    """On a value of an unknown function, by inner products, as smoothness and convexity give them."""
    values = (e for e in inside(goal) if isinstance(e, Call) and e.parts[0].type == Type.FUNCTION)
    found = []
    for value, other in permutations(sorted(dict.fromkeys(values), key=lambda each: -each.depth)[:2], 2):
        functions = Functions(prover.session, context, value.parts[0])
        for u, v in permutations((value.parts[1], other.parts[1])) if value.name == other.name else ():
            found += [(value, each) for each in functions.between(u, v, True) if each.statement.parts[:1] == (value,)]
    return found


def _by_bound(prover: Prover, context: Context, goal: Term, value: Term, fact: Theorem, depth: int) -> Theorem | None:
    proved = _in_coordinates(prover, context, replaced(goal, value, fact.statement.parts[1]), depth)
    return proved and prover.session.linear(context, goal, [fact, proved])


def _has_a_maximum(goal: Term) -> bool:
    return any(each.op in ("MaxOver", "MinOver", "max_norm", "eig_max", "eig_min", "opnorm") for each in inside(goal))


def _has_matrices(goal: Term) -> bool:
    return any(each.type == Type.MATRIX for each in subterms(goal))


def for_matrices(prover: Prover, context: Context, goal: Term, depth: int) -> Iterator[Tactic]:
    session = prover.session
    if equations := MatrixFacts(session, context, []).equations(goal):
        yield partial(prover.given, context, goal, equations, depth)
    if context.by_coordinates:
        return
    if goal.op in ("<=", ">=") and (small := smaller_first(goal)[0]).op == "norm" and small.parts[0].op == "@":
        yield partial(_by_operator_norm, prover, context, goal, depth)
    if not has_no_basis(context, goal):
        yield partial(_in_coordinates, prover, context, goal, depth)
    elif depth > 0:
        for matrix in _candidates(session.theory, goal)[:_MOST_BASES]:
            yield partial(_diagonalised, prover, context, goal, matrix, depth)
    if goal.op in (">=", ">") and goal.parts[0].op == "eig_min":
        yield partial(_by_quadratic_form, prover, context, goal, depth)


def _by_quadratic_form(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """A bound on the least eigenvalue holds if it does for the form at a unit vector."""
    session = prover.session
    value, unit = rules.parts(session.law(context, "attained-eigenvalue", A=goal.parts[0].parts[0]))
    proved = prover.given(context, goal.with_parts(value.statement.parts[0], goal.parts[1]), [unit], depth)
    return proved and session.linear(context, goal, [value, proved])


def _in_coordinates(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    return _by_coordinates(prover, prover.session.assuming(context, by_coordinates=True), goal, depth)


def _at_the_maximum(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """A bound on every term holds where the maximum is attained."""
    session, found = prover.session, bounded_maximum(context, goal)
    assert found
    largest, bound = found
    law = session.law(context, "attained-maximum", a=slotted(largest), lo=largest.low, hi=largest.high)
    attained = session.applied(context, law)
    every = attained and prover.prove(context, Over("ForAll", largest.index, bound, largest.low, largest.high), depth)
    if not (attained and every):
        return None
    instance = rules.instance(every, attained.statement.parts[0].parts[1])
    return session.linear(context, goal, [attained, instance]) or session.closed(context, goal, [attained, instance])


def written_as_sums(theory: Theory, term: Term) -> Term:
    """With sums over the coordinates in place of inner products and norms."""

    def product(u: Term, v: Term) -> Term:
        rows, *columns = theory.shape(u if u.type.is_array else v)

        def of_entries(*at: Term) -> Term:
            x, y = (rewrite(entry(each, *at), rule) for each in (u, v))
            return x**2 if u == v else x * y

        return over(
            "Sum",
            rows,
            lambda i: over("Sum", columns[0], lambda j: of_entries(i, j), i, u, v) if columns else of_entries(i),
            u,
            v,
        )

    def rule(part: Term) -> Term | None:
        match part:
            case Apply("inner", (u, v)) if u.type.is_array or v.type.is_array:
                return product(u, v)
            case Apply("**", (Apply("norm" | "frobenius", (u,)), Number(power))) if power == 2 and u.type.is_array:
                return product(u, u)
            case Apply("norm" | "frobenius", (u,)) if u.type.is_array:
                return sqrt(product(u, u))
            case Apply(op) if op in _SUMS:
                return rewrite(theory.resolved(unfold(part)), rule)
            case Apply("at", (Over() | Apply("+" | "neg" | "*" | "/") as array, *indices)) if all(
                each.free - term.free for each in indices
            ):
                return rewrite(own, rule) if (own := entry(array, *indices)) != part else None
        return None

    return rewrite(term, rule)


def _by_coordinates(prover: Prover, inner: Context, goal: Term, depth: int) -> Theorem | None:
    """`inner` writes inner products as sums, and may assume more."""
    session, sides = prover.session, goal.parts
    if goal.op == "==" and sides[0].type.is_array:
        is_vector = sides[0].type == Type.VECTOR
        name, names = ("equal-by-coordinates", "uv") if is_vector else ("equal-by-entries", "AB")
        law = session.law(inner, name, **dict(zip(names, sides, strict=True)))
        proved = session.applied(inner, law, partial(prover.prove, depth=depth))
    else:
        proved = _with_sums_exchanged(prover, inner, written_as_sums(session.theory, goal), depth)
    theorem = proved and (proved if proved.statement == goal else session.linear(inner, goal, [proved]))
    if proved and not theorem:  # the square of a norm is its sum only where that is known not to be negative
        squares = [session.law(inner, "vector-square", u=e.parts[0]) for e in inside(goal) if e.op == "norm"]
        theorem = session.closed(inner, goal, [proved, *squares])
    return theorem and rules.discharged(theorem, inner)


def _with_sums_exchanged(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """Under a root too, a sum over the coordinates goes outside one over time."""
    roots = [each.parts[0] for each in inside(goal) if each.op == "sqrt"]
    totals = (each for root in roots for each in inside(root) if isinstance(each, Over) and each.op == "Sum")
    outer = [each for each in totals if not is_over_coordinates(context.theory, each) and each.free <= goal.free]
    laws = {each: law for each in outer if (law := _exchanged(prover, context, each))}
    exchanged = goal
    for total, law in laws.items():
        exchanged = replaced(exchanged, total, law.statement.parts[1])
    proved = prover.prove(context, exchanged, depth)
    return prover.session.closed(context, goal, [*laws.values(), proved]) if proved and laws else proved


def is_over_coordinates(theory: Theory, binder: Over) -> bool:
    """Or over an index of a sequence that is not its first."""
    return theory.has_sizes and binder.high in theory.coordinate_ends


def _one_at_a_time(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """With the sums over the coordinates outermost, compare their terms."""
    session, theory, facts = prover.session, prover.session.theory, list[Theorem | None]()
    if (sign := gap_of(goal)) is None:
        return None
    small, large = (written_as_sums(theory, each) for each in smaller_first(goal))
    if (_is_root(small) or (_is_root(large) and small.op == "Sum")) and large.op != "+":
        law = session.law(context, "strict-squaring" if sign[1] else "squaring", x=small, y=large)
        squares = Apply("<" if sign[1] else "<=", _squared(small), _squared(large))
        known = [session.side_condition(context, law.statement.parts[0]), prover.prove(context, squares, depth)]
        return session.linear(context, goal, [law, *known])
    gap = large - small
    for _, total in as_sum(gap, rules.SLOT):
        if total.op == "Sum" and not is_over_coordinates(theory, total) and (own := _exchanged(prover, context, total)):
            facts.append(own)
            gap = replaced(gap, total, own.statement.parts[1])
    pieces = as_sum(gap, rules.SLOT)
    if not pieces or not all(is_over_coordinates(theory, total) for _, total in pieces):
        return None
    paired = pairwise(prover, context, goal, depth + 1)
    return paired or session.linear(context, goal, [*facts, termwise(prover, context, gap, sign[1], depth + 1)])


def _is_root(term: Term) -> bool:
    """Of a sum, or a multiple of such a root."""
    if term.op == "sqrt":
        return any(each.op == "Sum" for each in (term.parts[0], *term.parts[0].parts))
    return term.op in ("*", "/") and any(map(_is_root, term.parts))


def _squared(term: Term) -> Term:
    return (
        term.with_parts(*map(_squared, term.parts))
        if term.op in ("*", "/")
        else term.parts[0]
        if _is_root(term)
        else term**2
    )


def _exchanged(prover: Prover, context: Context, total: Over) -> Theorem | None:
    """For a sum whose terms are sums over the coordinates, the law that exchanges the two."""
    row, column = rules.SLOTS[:2]
    pieces = as_sum(substitute(total.body, {total.index: row}), column)
    if len({each.parts[1:] for _, each in pieces}) != 1 or not is_over_coordinates(
        context.theory, inner := pieces[0][1]
    ):
        return None
    term = Apply("+", *(each for each, _ in pieces))
    return prover.session.law(
        context, "exchange-of-sums", h=term, lo=total.low, hi=total.high, m=inner.low, n=inner.high
    )


def _by_gram_matrix(prover: Prover, context: Context, goal: Term, matrix: Term, depth: int) -> Theorem | None:
    """For a bound on the matrix's operator norm, which is the root of its Gram matrix's largest eigenvalue."""
    session, (small, large) = prover.session, smaller_first(goal)
    law = session.law(context, "operator-norm-and-gram-matrix", A=matrix)
    bound = law.statement.parts[1] <= large**2
    if (proved := prover.prove(context, bound, depth)) is None:
        return None
    squaring = session.law(context, "squaring", x=small, y=large)
    return session.linear(context, goal, [law, proved, squaring, session.side_condition(context, large >= ZERO)])


def _by_operator_norm(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """For norm(M @ v) <= c*norm(v)."""
    session, (small, large) = prover.session, smaller_first(goal)
    *letters, vector = factors_of(small.parts[0])
    factor = replaced(large, norm(vector), ONE)
    if factor == large or not letters or vector.type != Type.VECTOR:
        return None
    law = session.law(context, "operator-norm", A=reduce(Term.__matmul__, letters), u=vector)
    proved = prover.prove(context, law.statement.parts[1].parts[0] <= factor, depth)
    return proved and session.closed(context, goal, [law, proved])


def _candidates(theory: Theory, goal: Term) -> list[Term]:
    """The symmetric matrices, and the Gram matrices of the others."""
    bodies = [body for each in theory.recurrences.values() for body in each.bodies]
    matrices = [
        e
        for e in subterms(goal, *bodies)
        if isinstance(e, Name | Item)
        and e.type == Type.MATRIX
        and e.name in theory.spans.keys() | theory.statement.variables.keys()
    ]
    own = [each for each in matrices if each.free <= goal.free.union(theory.statement.variables)]
    return [each if is_symmetric(each, theory.symmetric) else transpose(each) @ each for each in own]


def _learn_gram_bounds(session: Session, context: Context, matrix: Term) -> None:
    """A bound on its operator norm is one on its Gram matrix's eigenvalues."""
    for fact in session.facts(context):
        if fact.statement.op in ("<=", ">=") and smaller_first(fact.statement)[0] == opnorm(matrix):
            law = session.law(context, "operator-norm-and-gram-matrix", A=matrix)
            bound = law.statement.parts[1] <= smaller_first(fact.statement)[1] ** 2
            if proved := session.closed(context, bound, [law, fact]):
                session.learn(proved)


def _diagonalised(prover: Prover, context: Context, goal: Term, matrix: Term, depth: int) -> Theorem | None:
    session = prover.session
    inner = session.assuming(context, is_diagonal(matrix), by_coordinates=True)
    if matrix.op == "@":
        session.learn(session.law(inner, "gram-matrix", A=matrix.parts[1]))
        _learn_gram_bounds(session, inner, matrix.parts[1])
    learn_coordinates(session, inner)
    proved = _by_coordinates(prover, inner, goal, depth)
    return proved and in_an_eigenbasis(context, matrix, goal, proved)
