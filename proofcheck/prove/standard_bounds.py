"""The textbook bounds that the printed shape of a goal calls for. Each is proved only when it is wanted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import chain, permutations, product
from typing import NamedTuple

from ..core.linear import constant, folded, from_linear_form, linear_form, offset
from ..core.ops.powers import exp, log
from ..core.terms import ONE, ZERO, Apply, Number, Over, Term, addends
from ..core.traverse import replaced, substitute
from ..core.types import Type
from .facts import for_all
from .goals import gap_of, inside, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .logic.folding import are_alike
from .session import Prover
from .triggers import slotted

_TWO = Number(2)
_CAUCHY_SCHWARZ = "weighted-cauchy-schwarz-for-vectors"
_GEOMETRIC = {Fraction(1): "geometric-tail", Fraction(-1): "discounted-sum"}  # by the weight of the index


class Bound(NamedTuple):
    old: Term
    new: Term
    relation: str  # of the old term to the new one
    proof: Callable[[], Theorem | None]

    @property
    def is_equation(self) -> bool:
        return self.relation == "=="

    @property
    def is_upper(self) -> bool:
        return self.relation != ">="


def standard_bounds(prover: Prover, context: Context, goal: Term, is_begun: bool) -> Iterator[Bound]:
    """Hypotheses on sizes are too common to start from, but they often finish what another bound has begun."""
    shapes = _Shapes(prover, context, goal)
    return chain(shapes.bounds(), shapes.stated_sizes() if is_begun else ())


def _signed(term: Term, is_added: bool = True) -> Iterator[tuple[Term, bool]]:
    """Its addends and factors, and whether it rises with each, if all factors are positive."""
    yield term, is_added
    if term.op in ("+", "*", "neg", "/"):
        for part in term.parts[:1] if term.op == "/" else term.parts:
            yield from _signed(part, is_added != (term.op == "neg"))


def _is_square_of_norm(term: Term) -> bool:
    return term.op == "**" and term.parts[0].op == "norm" and term.parts[1] == _TWO


def _overs(terms: list[Term], op: str) -> list[Over]:
    return [each for each in terms if isinstance(each, Over) and each.op == op and each.has_whole_limits]


def _as_power(term: Term, index: str) -> tuple[Term, Term, Term] | None:
    """c, z and r, for a term that is c*(index + z)**r."""
    if index not in term.free:
        return term, ZERO, ZERO
    form = linear_form(term)
    moving = [each for each in form if index in each.free]
    if not term.parts:
        return ONE, ZERO, ONE
    if term.op in ("+", "neg") and len(moving) == 1 and (weight := form.pop(moving[0])) > 0:
        if (own := _as_power(moving[0], index)) is None or own[1:] != (ZERO, ONE):
            return None
        slope = folded(Number(weight) * own[0])
        return slope, folded(from_linear_form(form) if slope == ONE else from_linear_form(form) / slope), ONE
    parts = [_as_power(each, index) for each in term.parts] if term.op in ("*", "/", "**", "sqrt") else [None]
    match term.op, *parts:
        case "*" | "/", (c, z, r), (other, shift, power) if z == shift or ZERO in (r, power):
            exponent = folded(r + power if term.op == "*" else r - power)
            return folded(Apply(term.op, c, other)), shift if r == ZERO else z, exponent
        case "**", (c, z, r), _ if index not in term.parts[1].free:
            return c if c == ONE else c ** term.parts[1], z, folded(r * term.parts[1])
        case "sqrt", (c, z, r):
            return c if c == ONE else Apply("sqrt", c), z, folded(r / 2)
    return None


class _Shapes:
    def __init__(self, prover: Prover, context: Context, goal: Term) -> None:
        self._prover, self._session, self._context = prover, prover.session, context
        self._is_inequality = gap_of(goal) is not None
        small, large = smaller_first(goal) if self._is_inequality else goal.parts
        parts = dict.fromkeys([*_signed(small, False), *_signed(large)])
        self._small, self._large = ([e for e, is_added in parts if is_added == side] for side in (False, True))
        self._all = [*self._small, *self._large]

    def bounds(self) -> Iterator[Bound]:
        yield from self._of_powers()
        yield from self._of_products()
        yield from self._of_norms()
        if self._is_inequality:
            yield from self._by_parabolas()
            yield from self._of_sums()
            yield from self._of_differences()
            yield from self._of_paths()
            yield from self._of_stated_moves()
            yield from self._of_images()
            yield from self._of_matrix_products()

    def _law(self, name: str, **values: Term) -> Callable[[], Theorem | None]:
        def proof() -> Theorem | None:
            law = self._session.law(self._context, name, **values)
            return self._session.applied(self._context, law, self._premise)

        return proof

    def _premise(self, context: Context, premise: Term) -> Theorem | None:
        proved = for_all(self._session, context, premise)
        return proved or (self._prover.briefly(context, premise) if isinstance(premise, Over) else None)

    def _of_powers(self) -> Iterator[Bound]:
        has_exp = any(each.op == "exp" for each in self._large)
        for power in (each for each in self._small if each.op == "**" and each.parts[1].free):
            x, r = power.parts
            if has_exp:
                yield Bound(power, exp(r * (x - 1)), "<=", self._law("power-below-exp", x=x, r=r))
            for other in (each for each in self._large if each.op == "**" and each not in self._small):
                if other.parts[1] == r:
                    yield Bound(power, other, "<=", self._law("larger-base", x=x, y=other.parts[0], r=r))

    def _by_parabolas(self) -> Iterator[Bound]:
        """For an exponential or a logarithm that the other side replaces by a polynomial."""
        if any(each.op in ("exp", "log") for each in self._large) == any(e.op in ("exp", "log") for e in self._small):
            return
        for old in (each for each in self._small if each.op == "exp" and each.parts[0].parts):
            x = old.parts[0]
            yield Bound(old, ONE + x + x**2 / 2, "<=", self._law("exp-of-a-loss", x=x))
            yield Bound(old, ONE + x + x**2, "<=", self._law("exp-below-a-parabola", x=x))
        for old in (each for each in self._large if each.op == "log" and ONE in addends(each.parts[0])):
            x = folded(old.parts[0] - 1)
            yield Bound(old, x - x**2, ">=", self._law("log-above-a-parabola", x=x))

    def _of_products(self) -> Iterator[Bound]:
        products = _overs(self._all, "Product")
        for each in products:
            body, span = slotted(each), {"lo": each.low, "hi": each.high}
            if body.op == "exp" and any(other.op == "exp" for other in self._all):
                total = exp(Over("Sum", each.index, each.body.parts[0], each.low, each.high))
                yield Bound(each, total, "==", self._law("product-of-exponentials", a=body.parts[0], **span))
            elif each in self._small and any(other.op == "exp" for other in self._large):
                total = exp(Over("Sum", each.index, each.body - 1, each.low, each.high))
                yield Bound(each, total, "<=", self._law("product-below-exp", a=body, **span))
        for one, other in permutations(products, 2):
            body, span = slotted(one), {"lo": one.low, "hi": one.high}
            match constant(other.low - one.low), constant(one.high - other.high):
                case 0, 0 if one in self._small and other in self._large:
                    yield Bound(one, other, "<=", self._law("factorwise", a=body, b=slotted(other), **span))
                case 1, 0:
                    first = substitute(body, {rules.SLOT.name: one.low})
                    shorter = one.with_parts(one.body, other.low, one.high)
                    yield Bound(one, first * shorter, "==", self._law("first-factor", a=body, **span))
                case 0, 1:
                    yield Bound(one, _without_last(one), "==", self._law("last-factor", a=body, **span))
        yield from self._of_sums_of_products()

    def _of_sums_of_products(self) -> Iterator[Bound]:
        """One more round of an unrolled recurrence gives each of its products one more factor."""
        for longer, shorter in permutations(_overs(self._all, "Sum"), 2):
            pairs = product(*(_overs(list(inside(each.body)), "Product") for each in (longer, shorter)))
            for one in dict.fromkeys(one for one, other in pairs if constant(one.high - other.high) == 1):
                if constant(longer.high - shorter.high) not in (0, 1):
                    continue
                before = longer.with_parts(longer.body, longer.low, shorter.high)
                peeled = before.with_parts(replaced(longer.body, one, _without_last(one)), longer.low, shorter.high)
                last = substitute(longer.body, {longer.index: longer.high})
                new = peeled if constant(longer.high - shorter.high) == 0 else peeled + last
                assert isinstance(before, Over) and isinstance(peeled, Over)
                yield Bound(longer, new, "==", partial(self._peeled, before, peeled, one))

    def _peeled(self, before: Over, after: Over, factors: Over) -> Theorem | None:
        session, context = self._session, self._context
        k = context.unused("#k", before, after)
        inner = context.ranging(k, before.low, before.high)
        own = substitute(factors, {before.index: k})
        assert isinstance(own, Over)
        last = session.applied(inner, session.law(inner, "last-factor", a=slotted(own), lo=own.low, hi=own.high))

        def each_term(context: Context, every: Term) -> Theorem | None:
            assert isinstance(every, Over)
            body = substitute(every.body, {every.index: k})
            proved = last and session.closed(inner, body, [last])
            return proved and rules.generalised(context, every, k, rules.discharged(proved, inner))

        laws = (
            session.law(context, "termwise", a=slotted(a), b=slotted(b), lo=before.low, hi=before.high)
            for a, b in permutations((before, after))
        )
        facts = [session.applied(context, each, each_term) for each in laws]
        return session.linear(context, Apply("==", before, after), facts)

    def _of_sums(self) -> Iterator[Bound]:
        totals = _overs(self._all, "Sum")
        for largest, total in product(_overs(self._small, "MaxOver"), _overs(self._large, "Sum")):
            if (largest.low, largest.high) == (total.low, total.high):
                law = self._law("maximum-below-the-sum", a=slotted(largest), lo=total.low, hi=total.high)
                yield Bound(
                    largest,
                    total.with_parts(substitute(largest.body, {largest.index: total.variable}), *total.parts[1:]),
                    "<=",
                    law,
                )
        yield from self._of_stated_totals()
        for total in _overs(self._small, "Sum") if len(totals) == 1 else ():
            yield from self._of_geometric_sum(total)
        powers = {each: _as_power(each.body, each.index) for each in totals if each.type.is_number}
        # Where other sums stand beside them, the terms are compared.
        for total, power in powers.items() if all(powers.values()) else ():
            is_alone = not _overs(self._large if total in self._small else self._small, "Sum")
            if power and is_alone and total.index in total.body.free and (constant(power[2]) or -1) < 0:
                yield from self._by_integrals(total, *power)

    def _of_stated_totals(self) -> Iterator[Bound]:
        """A total of weights that multiplies another sum."""
        pairs = (each.parts for each in self._small if each.op == "*" and len(_overs([*each.parts], "Sum")) == 2)
        for (total, _), fact in product(pairs, self._session.facts(self._context)):
            if fact.statement.op in ("==", "<="):
                side, value = fact.statement.parts
                if not value.free and are_alike(self._context.theory, side, total):
                    yield Bound(
                        total, value, fact.statement.op, partial(rules.renamed, self._context, fact, fact.statement)
                    )

    def _of_geometric_sum(self, total: Over) -> Iterator[Bound]:
        """Normal forms add it up only if its rate is not 0."""
        if total.body.op == "*" and total.variable in total.body.parts:
            for power in (each for each in total.body.parts if each.op == "**"):
                x, shift = power.parts[0], offset(power.parts[1], total.index)
                if shift in (0, -1) and total.index not in x.free:
                    law = self._law("counted-geometric-tail", x=x, lo=total.low, hi=total.high)
                    yield Bound(total, (ONE if shift else x) / (1 - x) ** 2, "<=", law)
        if total.body.op != "**" or total.index in total.body.parts[0].free:
            return
        x, form = total.body.parts[0], linear_form(total.body.parts[1])
        name = _GEOMETRIC.get(form.pop(total.variable, Fraction()))
        n = from_linear_form(form)
        if name and n.type.is_whole and total.index not in n.free and not self._context.holds(x > ZERO):
            yield Bound(total, ONE / (1 - x), "<=", self._law(name, x=x, n=n, lo=total.low, hi=total.high))

    def _by_integrals(self, total: Over, c: Term, z: Term, power: Term) -> Iterator[Bound]:
        r, first = folded(-power), total.low + z
        name, values = (
            "falling-harmonic-sum" if r == ONE else "falling-power-sum",
            {"z": z, "r": r, "lo": total.low, "hi": total.high},
        )

        def integral(end: Term) -> Term:
            return log(end) - log(first) if r == ONE else (end ** (1 - r) - first ** (1 - r)) / (1 - r)

        def times_c(law: Callable[[], Theorem | None]) -> Theorem | None:
            fact = law()
            if not fact or not (sign := gap_of(fact.statement)):
                return None
            scaled = self._session.law(self._context, "product", x=c, y=sign[0])
            return self._session.applied(
                self._context,
                scaled,
                lambda context, each: self._session.linear(context, each, [fact]) or self._premise(context, each),
            )

        if total not in self._small:
            law = self._law(f"{name}-from-below", **values)
            yield Bound(total, c * integral(total.high + z + 1), ">=", partial(times_c, law))
        for end in (total.high + z, total.high + z + 1) if total in self._small else ():
            if self._context.holds(end >= first):
                law = self._law(name, y=end, **values)
                yield Bound(total, c * (first**-r + integral(end)), "<=", partial(times_c, law))

    def _of_norms(self) -> Iterator[Bound]:
        squares = [each for each in self._all if _is_square_of_norm(each)]
        for square in (each for each in squares if each in self._small):
            vector = square.parts[0].parts[0]
            if isinstance(vector, Over) and vector.op == "Sum" and vector.has_whole_limits:
                yield from self._of_weighted_sum(square, vector)
            if vector.op == "+" and not any(each.op == "inner" for each in self._all):
                yield from self._by_young(square, vector)
        for fact, one, other in self._equal_vectors() if len(squares) > 1 else ():
            old, new = Apply("norm", one) ** 2, Apply("norm", other) ** 2
            if old in squares and other.op == "*":  # no rewriting can use it, since the factor may be 0
                yield Bound(old, new, "==", partial(self._equal_norms, fact))

    def _equal_vectors(self) -> Iterator[tuple[Theorem, Term, Term]]:
        for fact in self._session.facts(self._context):
            if fact.statement.op == "==" and all(each.type == Type.VECTOR for each in fact.statement.parts):
                yield from ((fact, one, other) for one, other in permutations(fact.statement.parts))

    def _by_young(self, square: Term, vector: Term) -> Iterator[Bound]:
        """Where the other side has (1 + r) times the square of one addend."""
        for weight, own in (each.parts for each in self._large if each.op == "*" and _is_square_of_norm(each.parts[1])):
            u, form = own.parts[0].parts[0], linear_form(weight)
            if u in vector.parts and form.pop(ONE, 0) == 1 and form and min(form.values()) > 0:
                others = [each for each in vector.parts if each != u]
                v, r = others[0] if len(others) == 1 else vector - u, from_linear_form(form)
                weights, rest = _weighted(v)
                new = weight * own + (1 + 1 / r) * reduce(Term.__mul__, weights, ONE) ** 2 * Apply("norm", rest) ** 2
                yield Bound(square, new, "<=", self._law("young-for-vectors", u=u, v=v, r=r))

    def stated_sizes(self) -> Iterator[Bound]:
        for fact in (each for each in self._session.facts(self._context) if gap_of(each.statement)):
            small, large = smaller_first(fact.statement)
            if _is_square_of_norm(small) and small in self._small:
                yield Bound(small, large, "<=", partial(self._prover.briefly, self._context, fact.statement))
            elif small.op == "norm" and small**2 in self._small:
                yield Bound(small**2, large**2, "<=", self._law("larger-base", x=small, y=large, r=_TWO))

    def _equal_norms(self, equation: Theorem) -> Theorem | None:
        u, v = equation.statement.parts
        return rules.detached(self._context, self._session.law(self._context, "equal-norms", u=u, v=v), [equation])

    def _of_weighted_sum(self, square: Term, total: Over) -> Iterator[Bound]:
        weights, vector = _weighted(total.body)
        if not any(total.index in each.free for each in weights):
            return
        weight = reduce(Term.__mul__, weights)
        a, g, squares = (
            Over("Sum", total.index, each, total.low, total.high)
            for each in (weight, vector, weight * Apply("norm", vector) ** 2)
        )
        if any(_is_square_of_norm(e) for each in _overs(self._large, "Sum") for e in inside(each.body)):
            law = self._law("square-of-a-weighted-sum", a=slotted(a), g=slotted(g), lo=total.low, hi=total.high)
            yield Bound(square, a * squares, "<=", law)

    def _of_differences(self) -> Iterator[Bound]:
        """Of two squared norms, where the other side has the distance between their vectors, and not its square."""
        ones, others = ([e for e in side if _is_square_of_norm(e)] for side in (self._small, self._large))
        normal = self._context.algebra.normal
        for one, other, size in product(ones, others, [each for each in self._large if each.op == "norm"]):
            u, v, w = one.parts[0].parts[0], other.parts[0].parts[0], size.parts[0]
            norms = (one.parts[0], other.parts[0], size)
            is_plain = all(len(each.parts) == 1 and each.parts[0].type == Type.VECTOR for each in norms)
            if is_plain and not (normal(u - v - w) and normal(u - v + w)):
                new = other + (one.parts[0] + other.parts[0]) * size
                yield Bound(one, new, "<=", self._law("difference-of-squares", u=u, v=v))

    def _of_paths(self) -> Iterator[Bound]:
        """The distance between two terms of a sequence, by the lengths of the moves from one to the other."""
        sizes = [each for each in self._small if each.op == "norm" or _is_square_of_norm(each)]
        for size, total in product(sizes, _overs(self._large, "Sum")):
            is_square, span = size.op == "**", {"lo": total.low, "hi": total.high}
            lengths = (each for each, _ in _signed(slotted(total)) if each.op == "norm" or _is_square_of_norm(each))
            for length in (each for each in lengths if (each.op == "**") == is_square):
                move = (length.parts[0] if is_square else length).parts[0]
                if move.op != "+" or move.type != Type.VECTOR or any(e.op == "Sum" for e in inside(size)):
                    continue
                if is_square:
                    proof = self._law(_CAUCHY_SCHWARZ, a=ONE, b=length, g=move, **span)
                else:
                    proof = self._law("triangle-for-sums", g=move, **span)
                added = total.with_parts(substitute(length, {rules.SLOT.name: total.variable}), *total.parts[1:])
                yield Bound(size, (total.high - total.low + 1) * added if is_square else added, "<=", proof)

    def _of_stated_moves(self) -> Iterator[Bound]:
        """A squared distance that an equation gives as that of a sum, as after some local steps."""
        squares = [each for each in self._small if _is_square_of_norm(each) and _overs(self._large, "Sum")]
        for square, (_, _, value) in product(squares, self._equal_vectors() if squares else ()):
            for total in _overs(list(addends(value)), "Sum"):
                if not self._context.algebra.normal(square - Apply("norm", total) ** 2):
                    move, span = slotted(total), {"lo": total.low, "hi": total.high}
                    law = self._law(_CAUCHY_SCHWARZ, a=ONE, b=Apply("norm", move) ** 2, g=move, **span)
                    added = total.with_parts(Apply("norm", total.body) ** 2, total.low, total.high)
                    yield Bound(square, (total.high - total.low + 1) * added, "<=", law)

    def _of_images(self) -> Iterator[Bound]:
        """A vector that is known to be a matrix times another."""
        vectors = [each.parts[0] for each in self._large if each.op == "norm"]
        matrices = [each.parts[0] for each in self._large if each.op == "opnorm"]
        for size, matrix, vector in product([each for each in self._small if each.op == "norm"], matrices, vectors):
            image, law = Apply("norm", matrix @ vector), self._law("operator-norm", A=matrix, u=vector)
            for fact, one, other in self._equal_vectors():
                if (one, other) == (size.parts[0], matrix @ vector):
                    yield Bound(size, image, "==", partial(self._equal_norms, fact))
            if not self._context.algebra.normal(size - image):
                yield Bound(size, Apply("opnorm", matrix) * Apply("norm", vector), "<=", law)

    def _of_matrix_products(self) -> Iterator[Bound]:
        """The factor whose Frobenius norm is on the other side keeps it, and the other gets its operator norm."""
        kept = {e.parts[0] for each in self._large for e in inside(each) if e.op == "frobenius"}
        for old in self._small:
            size = old.parts[0] if old.op == "**" and old.parts[1] == _TWO else old
            if size.op == "frobenius" and size.parts[0].op == "@" and not kept.isdisjoint(size.parts[0].parts):
                one, other = size.parts[0].parts
                ops = ("frobenius", "opnorm") if one in kept else ("opnorm", "frobenius")
                new = Apply(ops[0], one) * Apply(ops[1], other)
                law = self._law("frobenius-norm-of-a-product", A=one, B=other)
                yield (
                    Bound(old, new, "<=", law)
                    if old == size
                    else Bound(old, new**2, "<=", partial(self._squared, law, size, new))
                )

    def _squared(self, bound: Callable[[], Theorem | None], small: Term, large: Term) -> Theorem | None:
        session, fact = self._session, bound()
        law = session.law(self._context, "larger-base", x=small, y=large, r=_TWO)
        return fact and session.applied(
            self._context,
            law,
            lambda context, each: session.linear(context, each, [fact]) or self._premise(context, each),
        )


def _without_last(factors: Over) -> Term:
    shorter = factors.with_parts(factors.body, factors.low, factors.high - 1)
    return shorter * substitute(factors.body, {factors.index: factors.high})


def _weighted(vector: Term) -> tuple[list[Term], Term]:
    """The numbers that multiply it, and the rest."""
    weights = []
    while vector.op == "*":
        weight, vector = vector.parts if vector.parts[0].type.is_number else vector.parts[::-1]
        weights.append(weight)
    return weights, vector
