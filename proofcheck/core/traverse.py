"""Walking, substituting and taking apart terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from .terms import ONE, Apply, Call, Item, Name, Number, Over, Term


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, in reading order."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            yield term
            pending.extend(reversed(term.parts))


def operands(term: Term) -> tuple[Term, ...]:
    """The parts that are values: all but the name of a sequence or function."""
    return term.parts[1:] if isinstance(term, Item | Call) else term.parts


def unused_name(stem: str, taken: frozenset[str]) -> str:
    while stem in taken:
        stem += "_"
    return stem


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free names, renaming any index that would capture part of a replacement."""
    values = {name: value for name, value in values.items() if name in term.free}
    if not values:
        return term
    match term:
        case Name(name):
            return values[name]
        case Over(op, body, index, low, high):
            inside = {name: value for name, value in values.items() if name != index}
            incoming = frozenset().union(*(value.free for name, value in inside.items() if name in body.free))
            if index in incoming:
                renamed = unused_name(index, incoming | body.free)
                inside[index], index = Name(renamed), renamed
            return Over(op, index, substitute(body, inside), substitute(low, values), substitute(high, values))
    return term.with_parts(*(substitute(part, values) for part in term.parts))


def replaced(term: Term, old: Term, new: Term) -> Term:
    """Except under a binder whose index either of the two mentions, and under the name of a sequence."""
    if term == old or not old.free <= term.free:
        return new if term == old else term
    kept = len(term.parts) - len(operands(term)) + (isinstance(term, Over) and term.index in old.free | new.free)
    return term.with_parts(*term.parts[:kept], *(replaced(part, old, new) for part in term.parts[kept:]))


def conjuncts(condition: Term) -> Iterator[Term]:
    if isinstance(condition, Apply) and condition.op == "and":
        for part in condition.parts:
            yield from conjuncts(part)
    else:
        yield condition


def linear_form(term: Term) -> dict[Term, Fraction]:
    """The term as rational multiples of subterms that are not sums. The constant is the multiple of ONE."""
    match term:
        case Number(value):
            return {ONE: value} if value else {}
        case Apply("+", parts):
            total: dict[Term, Fraction] = {}
            for part in parts:
                for atom, weight in linear_form(part).items():
                    total[atom] = total.get(atom, Fraction(0)) + weight
            return {atom: weight for atom, weight in total.items() if weight}
        case Apply("neg", (operand,)):
            return _scaled(operand, Fraction(-1))
        case Apply("*", (left, right)):
            if (factor := constant(left)) is not None:
                return _scaled(right, factor)
            if (factor := constant(right)) is not None:
                return _scaled(left, factor)
        case Apply("/", (left, right)) if divisor := constant(right):
            return _scaled(left, 1 / divisor)
    return {term: Fraction(1)}


def _scaled(term: Term, factor: Fraction) -> dict[Term, Fraction]:
    return {atom: weight * factor for atom, weight in linear_form(term).items()} if factor else {}


def constant(term: Term) -> Fraction | None:
    """The value that a linear term has wherever it is defined, if that is one rational number."""
    form = linear_form(term)
    return form.get(ONE, Fraction(0)) if form.keys() <= {ONE} else None


def folded(term: Term) -> Term:
    value = constant(term)
    return term if value is None else Number(value)


def offset(term: Term, name: str) -> int | None:
    """The integer k for which the term is `name + k`."""
    form = linear_form(term)
    shift = form.pop(ONE, Fraction(0))
    return int(shift) if form == {Name(name): 1} and shift.denominator == 1 else None


def is_counted_by(term: Term, name: str) -> bool:
    """Whether the name stands where only an integer can: in an index, a limit, a factorial or a binomial."""
    if name not in term.free:
        return False
    counts: tuple[Term, ...] = ()
    match term:
        case Item(_, count) | Apply("factorial", (count,)) | Apply("binomial", (_, count)):
            counts = (count,)
        case Over(_, _, _, low, high):
            counts = (low, high)
    parts = counts if isinstance(term, Over) and term.index == name else term.parts
    return any(_is_in_polynomial(name, each) for each in counts) or any(is_counted_by(each, name) for each in parts)


def _is_in_polynomial(name: str, term: Term) -> bool:
    if isinstance(term, Apply) and term.op in ("+", "neg", "*"):
        return any(_is_in_polynomial(name, each) for each in term.parts)
    return isinstance(term, Name) and term.name == name


def from_linear_form(form: Mapping[Term, Fraction]) -> Term:
    parts = [
        Number(weight) if atom == ONE else atom if weight == 1 else -atom if weight == -1 else Number(weight) * atom
        for atom, weight in form.items()
        if weight
    ]
    return Number(0) if not parts else parts[0] if len(parts) == 1 else Apply("+", *parts)
