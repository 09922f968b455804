"""The means that the hypotheses give for a function of one random name, or of one term of a sequence."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.ops.algebra import pi
from ...core.ops.distributions import DISTRIBUTIONS, Equiprobable, TwoPoint, law_mean
from ...core.randomness import depends_on_law
from ...core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term, is_internal
from ...core.traverse import conjuncts, replaced, subterms
from ...core.types import SequenceType, Type
from .algebra import Algebra
from .integrable import growth, order
from .polynomials import NIL
from .theory import Theory


def is_known_before_the_law(theory: Theory, term: Term) -> bool:
    """A finite law can agree with the given one on finitely many means, so none may vary with the law or a real."""
    own = (each for each in subterms(term) if isinstance(each, Name) and is_internal(each.name))
    own = (each for each in own if each.name in term.free)
    return theory.is_fixed(term) and all(each.type is Type.INT for each in own)


def known(algebra: Algebra, monomial: Term) -> Term | None:
    theory, structures = algebra.theory, algebra.theory.structures
    if (given := _assumed(algebra, monomial)) is not None:
        return given
    if (x := only_random_part(theory, monomial)) is None or (isinstance(x, Item) and not is_in_range(algebra, x)):
        return None
    if x.name in structures.laws:
        drawn = next(_coordinates(algebra, monomial, x), x)
        return _drawn(algebra, monomial, drawn, theory(structures.laws[x.name]))
    alike = [x.name] if x.name in structures.identical else structures.twins if isinstance(x, Name) else []
    if x.name not in alike:
        return None
    first = theory.names[x.name][ONE] if isinstance(x, Item) else theory.names[min(alike)]
    if x != first and growth(monomial, x) <= max(order(theory.moments, name, algebra.context.holds) for name in alike):
        return Apply("E", replaced(monomial, x, first))
    return None


def only_random_part(theory: Theory, monomial: Term) -> Name | Item | None:
    """The name or term of a sequence that it is a function of, where that function is known before the law."""
    parts = list(subterms(monomial))
    values = (each for each in parts if isinstance(each, Name | Item) and not isinstance(each.type, SequenceType))
    random = list(filter(theory.is_random, values))
    if len(random) != 1 or any(map(depends_on_law, parts)):
        return None
    return random[0] if is_known_before_the_law(theory, _beside(monomial, random[0])) else None


def _beside(monomial: Term, x: Term) -> Term:
    """A term with all the other names of the monomial, even where 0 could not stand for x."""
    return replaced(
        monomial,
        x,
        Name("#drawn", Type.INT) * Apply("ones" if x.type == Type.VECTOR else "eye", ONE) if x.type.is_array else ZERO,
    )


def _coordinates(algebra: Algebra, monomial: Term, x: Term) -> Iterator[Term]:
    """The coordinate of x that it is a function of, if there is just one. That is a draw from the law of its own."""
    for each in subterms(monomial):
        if each.op == "at" and each.parts[0] == x and not algebra.theory.is_random(replaced(monomial, each, ZERO)):
            ranges = zip(each.parts[1:], algebra.theory.shape(x), strict=True)
            is_fixed = all(algebra.theory.is_fixed(i) and i.type.is_whole for i in each.parts[1:])
            if is_fixed and all(algebra.context.holds((i >= ONE) & (i <= size)) for i, size in ranges):
                yield each


def is_in_range(algebra: Algebra, item: Item) -> bool:
    length, holds = algebra.theory.lengths.get(item.name), algebra.context.holds
    is_whole = item.index.type is Type.INT
    return length is not None and is_whole and holds(item.index >= ONE) and holds(item.index <= length)


def _assumed(algebra: Algebra, x: Term) -> Term | None:
    """By a hypothesis E(x) == value, or one such for a range of a sequence."""
    theory, holds = algebra.theory, algebra.context.holds
    for hypothesis in theory.hypotheses if isinstance(x, Name | Item) else ():
        equations, span = [hypothesis], []
        is_universal = isinstance(hypothesis, Over) and hypothesis.op == "ForAll"
        if is_universal and isinstance(x, Item) and x.index.type is Type.INT:
            assert isinstance(hypothesis, Over)
            equations = list(conjuncts(theory.substitute(hypothesis.body, {hypothesis.index: x.index})))
            span = [hypothesis.low <= x.index, x.index <= hypothesis.high]
        for equation in equations:
            for one, other in (equation.parts, equation.parts[::-1]) if equation.op == "==" else ():
                if one == Apply("E", x) and theory.is_fixed(other) and all(map(holds, span)):
                    return other
    return None


def _drawn(algebra: Algebra, monomial: Term, x: Term, law: Term) -> Term | None:
    distribution = DISTRIBUTIONS[law.op]
    if x.type.is_array:
        return ZERO if monomial == x and not algebra.normal(law_mean(law)) else None
    if isinstance(distribution, TwoPoint):
        chance, other = distribution.chance(*law.parts), Number(distribution.other)
        return chance * replaced(monomial, x, ONE) + (ONE - chance) * replaced(monomial, x, other)
    if isinstance(distribution, Equiprobable):
        return None
    location, scale = distribution.location_and_scale(*law.parts)
    match monomial:
        case _ if monomial == x:
            return law_mean(law)
        case Apply("**", (base, Number(power))) if base == x and power.denominator == 1 and 0 < power <= 64:
            return distribution.moment(int(power), *law.parts)
        case Apply("Abs", (base,)) if base == x and law.op == "Normal" and not algebra.normal(location):
            return scale * Apply("sqrt", Number(2) / pi)
    if distribution.exponential_mean is None or (slope := _slope(algebra, monomial, x)) is None:
        return None
    mean, condition = distribution.exponential_mean(slope, *law.parts)
    return mean if algebra.context.holds(condition) else None


def _slope(algebra: Algebra, monomial: Term, x: Term) -> Term | None:
    """The s of a monomial that is exp(s*x)."""
    atom = algebra.normal(x).lone_atom
    if atom is None or algebra.atoms[atom] != x or monomial.type.is_array:
        return None
    if not any(each.op == "exp" for each in subterms(monomial)) or not algebra.context.holds(monomial > 0):
        return None
    by_power = algebra.normal(Apply("log", monomial)).coefficients(atom)
    slope = algebra.term(by_power.get(1, NIL))
    return slope if by_power.keys() == {1} and algebra.theory.is_fixed(slope) else None
