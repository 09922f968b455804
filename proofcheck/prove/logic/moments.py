"""The means that the hypotheses give for a function of one random name, or of one term of a sequence."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING

from ...core.randomness import is_expectation, law_mean
from ...core.signatures import Kind
from ...core.terms import ONE, PI, ZERO, Apply, Item, Name, Number, Over, Term
from ...core.traverse import conjuncts, replaced, subterms
from .integrable import growth, order
from .polynomials import NIL

if TYPE_CHECKING:
    from .algebra import Algebra
    from .theory import Theory


def is_known_before_the_law(theory: Theory, term: Term) -> bool:
    """A finite law can agree with the given one on finitely many means, so none may vary with the law or a real."""
    return theory.is_fixed(term) and not any(name[0] == "$" for name in term.free)


def known(algebra: Algebra, monomial: Term) -> Term | None:
    theory, structures = algebra.theory, algebra.theory.structures
    if (given := _assumed(algebra, monomial)) is not None:
        return given
    parts = list(subterms(monomial))
    sequences = {each.parts[0] for each in parts if isinstance(each, Item)}
    random = [
        each for each in parts if isinstance(each, Name | Item) and each not in sequences and theory.is_random(each)
    ]
    if len(random) != 1 or any(map(is_expectation, parts)):
        return None
    (x,) = random
    assert isinstance(x, Name | Item)
    if not is_known_before_the_law(theory, replaced(monomial, x, ZERO)):
        return None
    if isinstance(x, Item) and not _is_in_range(algebra, x):
        return None
    if x.name in structures.laws:
        return _drawn(algebra, monomial, x, theory.inline(structures.laws[x.name]))
    alike = [x.name] if x.name in structures.identical else structures.twins if isinstance(x, Name) else []
    first = Name(x.name)[ONE] if isinstance(x, Item) else Name(min(alike, default=""))
    if x.name in alike and x != first and growth(monomial, x) <= max(order(algebra.context, name) for name in alike):
        return Apply("E", replaced(monomial, x, first))
    return None


def _is_in_range(algebra: Algebra, item: Item) -> bool:
    length, holds = algebra.theory.lengths.get(item.name), algebra.context.holds
    is_whole = algebra.theory.kind(item.index) == Kind.INT
    return length is not None and is_whole and holds(item.index >= ONE) and holds(item.index <= length)


def _assumed(algebra: Algebra, x: Term) -> Term | None:
    """By a hypothesis E(x) == value, or one such for a range of a sequence."""
    theory, holds = algebra.theory, algebra.context.holds
    for hypothesis in theory.hypotheses if isinstance(x, Name | Item) else ():
        equations, span = [hypothesis], []
        is_universal = isinstance(hypothesis, Over) and hypothesis.op == "ForAll"
        if is_universal and isinstance(x, Item) and theory.kind(x.index) == Kind.INT:
            assert isinstance(hypothesis, Over)
            equations = list(conjuncts(theory.substitute(hypothesis.body, {hypothesis.index: x.index})))
            span = [hypothesis.low <= x.index, x.index <= hypothesis.high]
        for equation in equations:
            for one, other in (equation.parts, equation.parts[::-1]) if getattr(equation, "op", "") == "==" else ():
                if one == Apply("E", x) and theory.is_fixed(other) and all(map(holds, span)):
                    return other
    return None


def _drawn(algebra: Algebra, monomial: Term, x: Term, law: Term) -> Term | None:
    assert isinstance(law, Apply)
    if algebra.theory.kind(x) == Kind.VECTOR:
        return ZERO if monomial == x and not algebra.normal(law_mean(law)) else None
    if law.op in ("Bernoulli", "Rademacher"):
        chance, other = (law.parts[0], ZERO) if law.parts else (ONE / 2, -ONE)
        return chance * replaced(monomial, x, ONE) + (ONE - chance) * replaced(monomial, x, other)
    match monomial:
        case _ if monomial == x:
            return law_mean(law)
        case Apply("**", (base, Number(n))) if base == x and n.denominator == 1 and 0 < n <= 64:
            return _power(law, int(n))
        case Apply("Abs", (base,)) if base == x and law.op == "Normal" and not algebra.normal(law.parts[0]):
            return law.parts[1] * Apply("sqrt", Number(2) / PI)
    return _exponential(algebra, monomial, x, law)


def _power(law: Apply, n: int) -> Term:
    if law.op == "Exponential":
        return Number(math.factorial(n)) / law.parts[0] ** n
    a, b = law.parts
    if law.op == "Uniform":
        return Apply("+", *(a**k * b ** (n - k) for k in range(n + 1))) / (n + 1)
    weights = {k: Fraction(math.comb(n, k) * math.prod(range(1, k, 2))) for k in range(0, n + 1, 2)}
    return Apply("+", ZERO, *(Number(weight) * a ** (n - k) * b**k for k, weight in weights.items()))


def _exponential(algebra: Algebra, monomial: Term, x: Term, law: Apply) -> Term | None:
    """Of a monomial that is exp(slope*x)."""
    atom = algebra.normal(x).lone_atom
    if atom is None or algebra.atoms[atom] != x or algebra.theory.kind(monomial) == Kind.VECTOR:
        return None
    if not any(getattr(each, "op", "") == "exp" for each in subterms(monomial)) or not algebra.context.holds(
        monomial > 0
    ):
        return None
    by_power = algebra.normal(Apply("log", monomial)).coefficients(atom)
    slope = algebra.term(by_power.get(1, NIL))
    if by_power.keys() != {1} or not algebra.theory.is_fixed(slope):
        return None
    if law.op == "Normal":
        return Apply("exp", slope * law.parts[0] + (slope * law.parts[1]) ** 2 / 2)
    if law.op == "Exponential" and algebra.context.holds(slope < law.parts[0]):
        return law.parts[0] / (law.parts[0] - slope)
    return None
