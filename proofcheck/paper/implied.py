"""Properties that follow from those in force: of an average from its terms', and of a function from two of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

from ..claims.premises import FOR_EACH_SAMPLE
from .descriptions import Property
from .facts import Fact, Kind, Offer, latest_sides
from .notation.atoms import Atom, Row, letters_in, rows_in, spelled, split, walk
from .notation.chains import Chain, is_head
from .notation.rounds import time_of
from .notation.usage import ANY_INDEX, letter
from .notation.vocabulary import Vocabulary
from .source.passages import Role
from .spelled_out import spelled_out

_ADDED_UP = {"convex": "monotone", "strongly convex": "monotone", "cocoercive": "cocoercive in a product"}
_CONVEX = ("convex", "strongly convex")
_AVERAGED = ("convex", "strongly convex", "smooth", "lipschitz")
_SAMPLES = ("xi", "zeta", "z", "omega")


def implied(step: Fact, offers: Sequence[Offer], vocabulary: Vocabulary) -> list[Offer]:
    spelled_ones = list(spelled_out(offers))
    averages = [*_of_averages([*offers, *spelled_ones]), *_of_means(offers), *_at_samples(step, offers, vocabulary)]
    known = [each for each in (*offers, *spelled_ones, *averages) if each.fact.clause.property]
    sides = step.clause.chain.sides_of(step.links)
    norms = (each.inside for side in sides for each in walk(side) if each.bracket == "norm")
    has_slopes = any(each.text == "grad" for inside in norms for each in walk(inside))
    has_products = any(map(_has_a_gradient_in_a_product, (*sides, *latest_sides(offers))))
    slopes = list(_of_slopes(known)) if has_slopes or has_products else []
    return [
        *spelled_ones,
        *averages,
        *_of_subgradients(offers),
        *_of_mean_points(sides, offers),
        *_of_minimisers(known, vocabulary),
        *(slopes if has_slopes else ()),
        *(_of_products([*known, *slopes]) if has_products else ()),
    ]


def _derived(found: Property, source: Offer, *others: Offer) -> Offer:
    """It has the id and the guards of its first source."""
    needs = dict.fromkeys(each.need for each in (source, *others) if each.need)
    fact = replace(source.fact, clause=replace(source.fact.clause, property=found))
    return Offer(fact, " and ".join(needs), is_guessed=any(each.is_guessed for each in (source, *others)))


def _of_averages(offers: Sequence[Offer]) -> Iterator[Offer]:
    for definition in (each for each in offers if each.fact.kind == Kind.DEFINITION and len(each.fact.defined) == 2):
        term, count = _term_of_average(definition.fact)
        for each in offers if term else ():
            found, guards = each.fact.clause.property, each.fact.clause.guards
            is_for_all = all(_reaches(chain, count) for chain in guards)
            if (
                found
                and found.name in _AVERAGED
                and found.function in (term, term and replace(term, sub=(Atom("LETTER", ANY_INDEX),)))
                and is_for_all
                and not any(a.sub for a in found.constant)
            ):
                own = _derived(replace(found, function=definition.fact.defined[0]), each, definition)
                own.fact.clause.guards = []
                yield own


def _of_means(offers: Sequence[Offer]) -> Iterator[Offer]:
    """F(x) = E f(x; xi) has the properties of f."""
    for definition in (each for each in offers if each.fact.kind in (Kind.DEFINITION, Kind.HYPOTHESIS)):
        if (averaged := _term_of_mean(definition.fact)) is None:
            continue
        (term, sample), whole = averaged, definition.fact.clause.chain.sides[0][0]
        for each in offers:
            found = each.fact.clause.property
            if not found or found.name not in _AVERAGED or found.function != term or found.sample not in ((), sample):
                continue
            if sample[0].text not in letters_in(found.constant) | each.fact.saying.chosen:
                unsaid = [] if found.sample else [replace(each, need=_for_each_sample(found))]
                yield _derived(replace(found, function=whole, sample=()), each, definition, *unsaid)


def _term_of_mean(definition: Fact) -> tuple[Atom, Row] | None:
    """The f and the xi of F(x) = E f(x; xi), unless the law of xi depends on x."""
    chain = definition.clause.chain
    if chain.ops not in (["=="], [":="]) or definition.clause.guards or not is_head(chain.sides[0]):
        return None
    (whole, *point), (mean, *body) = chain.sides[0], chain.sides[1] or chain.sides[0]
    if len(body) == 1 and body[0].bracket in ("(", "[") and body[0].is_bare:
        body = list(body[0].inside)
    if (
        not point
        or (mean.kind, mean.text) != ("OPERATOR", "E")
        or len(body) != 2
        or not (sample := _sample_in(body[1]))
    ):
        return None
    is_alike = body[0].sub == whole.sub and body[0] != whole and split(body[1].inside, "COMMA")[0] == point[0].inside
    is_fixed = not mean.sup and not letters_in(point) & mean.letters and all(e.text != "." for e in walk(mean.sub))
    return (body[0], sample) if is_alike and is_fixed else None


def _at_samples(step: Fact, offers: Sequence[Offer], vocabulary: Vocabulary) -> Iterator[Offer]:
    """What is said of f is said of f(., xi), if the result has no other f."""
    rows = (row for side in step.clause.chain.sides_of(step.links) for row in rows_in(side))
    calls = {(a, sample): None for row in rows for a, b in pairwise(row) if (sample := _sample_in(b))}
    for (function, sample), each in product(calls, offers):
        found = each.fact.clause.property
        is_said = found and found.name in _AVERAGED and found.function == function and not found.sample
        if found and is_said and letter(function) not in vocabulary.usage.of_one_argument:
            yield _derived(replace(found, sample=sample), each, replace(each, need=_for_each_sample(found)))


def _sample_in(bracket: Atom) -> Row:
    """The xi of (x; xi)."""
    _, *rest = split(bracket.inside, "COMMA") if bracket.bracket == "(" and bracket.is_bare else [()]
    return rest[0] if len(rest) == 1 and len(rest[0]) == 1 and rest[0][0].text in _SAMPLES else ()


def _for_each_sample(found: Property) -> str:
    return f"{found} {FOR_EACH_SAMPLE}"


def _reaches(guard: Chain, count: str) -> bool:
    """Whether it is a range from 1 to the count, and not from 2 or to n - 1."""
    last = guard.rows[-1]
    is_short = "<" in guard.ops or any(each.kind in ("SIGN", "SLASH") or each.text == "/" for each in walk(last))
    return count in letters_in(last) and not is_short and all(spelled(each) != "2" for each in guard.sides)


def _term_of_average(definition: Fact) -> tuple[Atom | None, str]:
    """The f_i and the n of f(x) = 1/n sum_{i=1}^n f_i(x)."""
    value = definition.clause.chain.sides[definition.links.start + 1]
    if len(value) != 4 or value[1].text != "Sum" or value[3] != definition.defined[1] or not value[2].sub:
        return None, ""
    count, index = spelled(value[1].sup), spelled(value[2].sub)
    is_average = spelled(value[:1]) == f"/{{1}}{{{count}}}" and spelled(value[1].sub) == f"{index} == 1"
    return (value[2], count) if is_average else (None, "")


def _of_minimisers(offers: Sequence[Offer], vocabulary: Vocabulary) -> Iterator[Offer]:
    for each in offers:
        found = each.fact.clause.property
        if (
            found
            and found.name == "minimal"
            and not found.domain
            and letter(found.function) in vocabulary.paper_usage.differentiated
        ):
            yield _derived(replace(found, name="stationary"), each)


def _of_slopes(offers: Sequence[Offer]) -> Iterator[Offer]:
    """Bounds on gradients, which need the function on the whole space."""
    for smooth, convex in _smooth_and_convex(offers):
        if found := smooth.fact.clause.property:
            yield _derived(replace(found, name="cocoercive"), smooth, convex)
    for each, found in _on_the_whole_space(offers):
        if found.name == "strongly convex":
            yield _derived(replace(found, name="gradient-dominated"), each)


def _on_the_whole_space(offers: Sequence[Offer]) -> list[tuple[Offer, Property]]:
    return [(each, own) for each in offers if (own := each.fact.clause.property) and not own.domain]


def _smooth_and_convex(offers: Sequence[Offer]) -> Iterator[tuple[Offer, Offer]]:
    for (smooth, one), (convex, other) in product(_on_the_whole_space(offers), repeat=2):
        is_same = (one.function, one.sample) == (other.function, other.sample)
        is_as_wide = all(each in smooth.fact.clause.guards for each in convex.fact.clause.guards)
        if one.name == "smooth" and other.name in _CONVEX and is_same and is_as_wide:
            is_said_together = smooth.fact.saying is convex.fact.saying
            indices = letters_in(one.function.sub) - convex.fact.clause.general
            is_sure = is_said_together or convex.need or not indices
            yield smooth, convex if is_sure else replace(convex, need=f"{other} for every {', '.join(sorted(indices))}")


def _has_a_gradient_in_a_product(side: Row) -> bool:
    atoms = list(walk(side))
    is_transposed = any(spelled(each.sup) in ("transpose", "T") for each in atoms)
    products = [side] if is_transposed else [row for each in atoms if each.bracket == "inner" for row in each.rows]
    return any(each.text == "grad" for row in products for each in walk(row))


def _of_products(offers: Sequence[Offer]) -> Iterator[Offer]:
    """The inequalities for the two directions between two points, added up."""
    for each in offers:
        if (found := each.fact.clause.property) and found.name in _ADDED_UP:
            yield _derived(replace(found, name=_ADDED_UP[found.name]), each)
    for smooth, convex in _smooth_and_convex(offers):
        one, other = smooth.fact.clause.property, convex.fact.clause.property
        if one and other and other.name == "strongly convex":
            yield _derived(replace(one, name="coercive", other_constant=other.constant), smooth, convex)


def _of_subgradients(offers: Sequence[Offer]) -> Iterator[Offer]:
    """What a property says of a gradient, for the subgradient that a method picks in each round."""
    picked = (
        e
        for e in offers
        if e.fact.clause.chain.ops == ["in"] and e.fact.kind == Kind.HYPOTHESIS and not e.fact.clause.property
    )
    for pick, other in product((each for each in picked if not each.fact.clause.guards), offers):
        (member, row), found = pick.fact.clause.chain.sides, other.fact.clause.property
        if not found or found.name not in ("lipschitz", "strongly convex"):
            continue
        is_standing = pick.fact.passage.role != Role.RESULT or not any(map(time_of, walk(member)))
        if (
            is_standing
            and len(row) == 3
            and row[0].text == r"\partial"
            and row[1] == found.function
            and row[2].bracket == "("
        ):
            own = _derived(
                replace(found, name=f"{found.name} at a subgradient", estimate=member, mean=row[2].inside), other, pick
            )
            is_doubtful = found.domain and found.name == "lipschitz"
            yield replace(own, need=own.need or own.fact.printed) if is_doubtful else own


def _of_mean_points(sides: Sequence[Row], offers: Sequence[Offer]) -> Iterator[Offer]:
    """Jensen's inequality, where the step has a convex function at an average or at a name for one."""
    named = {
        e.fact.defined: e for e in offers if e.fact.kind == Kind.DEFINITION and len(e.fact.clause.chain.sides) == 2
    }
    calls = dict.fromkeys(
        (a, b.inside) for side in sides for row in rows_in(side) for a, b in pairwise(row) if b.bracket == "("
    )
    for (function, point), offer in product(calls, offers):
        found, definition = offer.fact.clause.property, named.get(point)
        if not found or found.name not in _CONVEX or found.function != function:
            continue
        value = definition.fact.clause.chain.sides[1] if definition else point
        has_a_sum = any(each.text == "Sum" for each in walk(value))
        summed = letters_in([atom for each in walk(value) if each.text == "Sum" for atom in each.sub[:1]])
        # A law is moved to other rounds, and a name that does not show its round would stay behind.
        hides_a_round = not set("ijkst").isdisjoint(letters_in(value) - letters_in(point) - summed)
        if not has_a_sum or hides_a_round or (definition and definition.fact.clause.guards):
            point, definition = value, None  # the definition is then a premise of its own
        if has_a_sum or any(each.kind == "SIGN" for each in walk(value)):
            jensen = replace(found, name="convex at an average", estimate=point, mean=value)
            own = _derived(jensen, offer, *filter(None, [definition]))
            inside = f"the averaged points are in {spelled(found.domain)}" if found.domain else ""
            yield replace(own, need=" and ".join(filter(None, (own.need, inside))))
