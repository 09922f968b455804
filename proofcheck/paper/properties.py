"""What a property of a function or a set says, as inequalities at any points."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..claims.premises import DIMENSION, EUCLIDEAN
from ..core.linear import shifted
from ..core.ops.matrices import eye
from ..core.ops.norms import inner, norm
from ..core.terms import ONE, ZERO, Apply, Call, Term
from ..core.traverse import replaced
from .descriptions import Property
from .histories import PAST, Given
from .jensen import jensen
from .notation.atoms import Atom, Row, spelled, walk
from .notation.elaboration import MATRIX, NUMBER, VECTOR, Elaboration
from .notation.optima import Law, Member, convexity_of
from .notation.relations import Link
from .notation.rounds import time_of
from .notation.symbols import HESSIAN
from .notation.usage import letter
from .notation.vocabulary import OTHER_POINT
from .randomness import PaperRandomness


def link_of_property(found: Property, reader: Elaboration, randomness: PaperRandomness) -> Link:
    if found.name in ("convex set", "known"):
        return Link()
    if found.name in ("nonincreasing", "nondecreasing"):
        laws = list(_of_monotone(found, reader))
        return Link(doubts=tuple(reader.doubts), laws=tuple(laws))
    if found.name in ("unbiased", "variance", "second moment"):
        laws = list(_of_estimate(found, reader, randomness))
        return Link(doubts=tuple(reader.doubts), laws=tuple(laws))
    if found.name == "convex at an average":
        laws = list(jensen(found, reader))
        return Link(doubts=tuple(reader.doubts), laws=tuple(laws))
    if found.name == "projection":
        return _of_projection(found, reader)
    if found.name == "rayleigh":
        laws = list(_of_quotient(found, reader))
        return Link(doubts=tuple(reader.doubts), laws=tuple(laws))
    x, y, domain = reader.point(), reader.point(OTHER_POINT), spelled(found.domain)
    laws = list(_laws(found, reader, x, y))
    has_a_norm = found.name not in ("convex", "stationary", "minimal", "bounded below", "attained", "bregman")
    is_euclidean = not has_a_norm or reader.any_norm is not None or not reader.vocabulary.declared.has_other_norm
    inside = tuple(Member(each, domain) for each in (x, y) if domain)
    is_least = found.name == "minimal" and domain
    if found.lacks_a_domain and reader.vocabulary.declared.has_constraints:
        reader.doubts.append(f"{spelled(found.constant)} is a minimiser over the whole space")
    return Link(
        doubts=(*reader.doubts, *(() if is_euclidean else (EUCLIDEAN,))),
        laws=tuple(Law(e.term, tuple(m for m in inside if m.point.free <= e.term.free), e.needs) for e in laws),
        members=(Member(reader.symbol(found.constant[0], VECTOR), domain),) if is_least else (),
    )


def _laws(found: Property, reader: Elaboration, x: Term, y: Term) -> Iterator[Law]:
    def f(point: Term) -> Term:
        return reader.call(found.function, [point, *rest], NUMBER)

    def grad(point: Term) -> Term:
        return reader.call(found.function, [point, *rest], VECTOR, "grad_")

    own, rest = reader.any_norm, [reader.symbol(each, NUMBER) for each in found.sample]
    size, dual = (norm, norm) if own is None else (partial(Apply, "any_norm", own), partial(Apply, "dual", own))
    if found.name in ("stationary", "minimal"):
        best = reader.symbol(found.constant[0], VECTOR)
        yield Law(Apply("==", grad(best), 0) if found.name == "stationary" else f(best) <= f(x))
        if found.domain and letter(found.function) in reader.vocabulary.paper_usage.differentiated:
            yield Law(inner(grad(best), x - best) >= ZERO, needs=(convexity_of(found.domain),))
        return
    if found.name == "bregman":
        divergence = reader.call(found.constant[0], [y, x], NUMBER)
        yield Law(Apply("==", divergence, f(y) - f(x) - inner(grad(x), y - x)))
        return
    c = reader.number(found.constant) if found.constant else ZERO
    if found.name == "diameter":
        yield Law((size(y - x) ** 2 <= c**2) & (c >= ZERO))
        return
    if found.name == "self-bounded":
        least = reader.number(found.estimate)
        yield Law(dual(grad(x)) ** 2 <= 2 * c * (f(x) - least))
        return
    if found.name == "dominated by its gradient":
        yield Law(Apply("<=", 2 * c * (f(x) - reader.number(found.estimate)), dual(grad(x)) ** 2))
        return
    if found.name == "attained":
        yield Law(Apply("==", c, f(reader.symbol(found.mean[0], VECTOR))))
        return
    if found.name == "bounded below":
        yield Law(c <= f(x))
        return
    if found.estimate:
        slope, at = (reader.read(reader.vocabulary.tree(each), VECTOR) for each in (found.estimate, found.mean))
        is_bound = found.name.startswith("lipschitz")
        yield Law(
            dual(slope) ** 2 <= c**2 if is_bound else f(x) >= f(at) + inner(slope, x - at) + c / 2 * size(x - at) ** 2
        )
        return
    excess, square = f(y) - f(x) - inner(grad(x), y - x), size(y - x) ** 2
    bend = inner(grad(y) - grad(x), y - x)  # the sum of the excesses in both directions
    if found.name == "coercive":  # which needs an inner product
        mu, slope = reader.number(found.other_constant), norm(grad(y) - grad(x)) ** 2
        yield from [Law(mu * c * square + slope <= (mu + c) * bend)] if own is None else []
        return
    terms: dict[str, list[Term]] = {
        "convex": [Apply(">=", excess, 0)],
        "strongly convex": [excess >= c / 2 * square],
        "curved": [excess >= c / 2 * square],
        "smooth": [
            (excess <= c / 2 * square) & (-excess <= c / 2 * square),
            dual(grad(y) - grad(x)) ** 2 <= c**2 * square,
        ],
        "lipschitz": [f(y) - f(x) <= c * size(y - x), dual(grad(x)) ** 2 <= c**2],
        "cocoercive": [dual(grad(y) - grad(x)) ** 2 <= 2 * c * excess],
        "monotone": [bend >= c * square],
        "cocoercive in a product": [dual(grad(y) - grad(x)) ** 2 <= c * bend],
        "gradient-dominated": [Apply("<=", 2 * c * (f(x) - f(y)), dual(grad(x)) ** 2)],
    }
    yield from map(Law, terms[found.name])
    if letter(found.function) in reader.vocabulary.usage.curved and not (found.domain or rest) and own is None:
        yield from map(Law, _of_hessian(found, reader, c, x, y))


def _of_projection(found: Property, reader: Elaboration) -> Link:
    trees = [reader.vocabulary.tree(each) for each in (found.estimate, found.constant)]
    if any(reader.shape(each) != VECTOR for each in trees):
        return Link()
    point, given = (reader.read(each, VECTOR) for each in trees)
    laws = tuple(reader.laws_of_nearest(Atom("LETTER", "Pi", sub=found.domain), given, point))
    return Link(doubts=tuple(reader.doubts), laws=laws, members=tuple(reader.members))


def _of_quotient(found: Property, reader: Elaboration) -> Iterator[Law]:
    matrix, point = (reader.vocabulary.tree(each) for each in (found.constant, found.estimate[1].inside))
    if (reader.shape(matrix), reader.shape(point)) == (MATRIX, VECTOR) and (x := reader.read(point, VECTOR)).free:
        quotient = inner(x, reader.applied(matrix, x)) / norm(x) ** 2
        yield Law(Apply("==", reader.number(found.estimate), quotient), guards=(Apply("!=", x, ZERO),))


def _of_hessian(found: Property, reader: Elaboration, c: Term, x: Term, y: Term) -> Iterator[Term]:
    if found.name not in ("smooth", "convex", "strongly convex"):
        return
    if reader.has_matrices:
        hessian, bound = reader.call(found.function, [x], MATRIX, HESSIAN), c * eye(DIMENSION)
        yield (hessian << bound) & (hessian >> -bound) if found.name == "smooth" else hessian >> bound
        return
    image = reader.call(found.function, [x, y], VECTOR, HESSIAN)
    if found.name == "smooth":
        yield (norm(image) ** 2 <= c**2 * norm(y) ** 2) & (inner(y, image) <= c * norm(y) ** 2)
    else:
        yield inner(y, image) >= c * norm(y) ** 2


def _of_monotone(found: Property, reader: Elaboration) -> Iterator[Law]:
    """An increasing f_t is a function that increases, and no sequence that does."""
    tree, time = reader.vocabulary.tree((found.function,)), time_of(found.function)
    if time and reader.shape(tree) == NUMBER and letter(found.function) not in reader.vocabulary.paper_usage.called:
        term = reader.read(tree, NUMBER)
        if isinstance(term, Call) and (index := reader.index(time.letter)) in term.arguments:
            following = replaced(term, index, index + ONE)
            first, last = ([reader.number(each)] if each else [] for each in found.limits)
            guards = (*(index >= each for each in first), *(index + ONE <= each for each in last))
            yield Law(following <= term if found.name == "nonincreasing" else term <= following, guards=guards)


def _of_estimate(found: Property, reader: Elaboration, randomness: PaperRandomness) -> Iterator[Law]:
    """Under each mean of this result that comes just before the estimate's noise."""
    trees = [reader.vocabulary.tree(each) for each in (found.estimate, found.mean)]
    is_value = found.name == "unbiased" and all(each.kind == "call" and reader.shape(each) == NUMBER for each in trees)
    estimate, target = (reader.read(each, NUMBER if is_value else VECTOR) for each in trees)
    if not (is_value or (estimate.type.is_array and target.type.is_array)):
        return
    deviation = estimate - target if found.name == "variance" else estimate
    for form, indices, needs in _means_before(found.estimate, reader, randomness):
        mean = reader.mean(form, indices, estimate if found.name == "unbiased" else norm(deviation) ** 2)
        yield Law(mean <= reader.number(found.constant) if found.constant else Apply("==", mean, target), needs=needs)


def _means_before(
    estimate: Row, reader: Elaboration, randomness: PaperRandomness
) -> Iterator[tuple[str, list[Term], tuple[str, ...]]]:
    histories = randomness.histories
    own = [each for each in dict.fromkeys(histories.form_of(e).text for e in reader.vocabulary.heads) if each != "E"]
    timed = [each for each in walk(estimate) if time_of(each)]
    sources = [each for each in timed if each.text in histories.given[PAST].fresh]
    sources = sources or [e for e in timed if any(e.text in histories.given.get(form, Given()).fresh for form in own)]
    if not sources or not (time := time_of(sources[0])):
        samples = [each.text for each in walk(estimate) if each.text in randomness.draws and each.is_bare]
        yield (f"E_{{{samples[0]}}}" if samples else "E"), [], ()
        return
    forms = [each for each in own if sources[0].text in histories.given.get(each, Given()).fresh]
    for form in forms or [PAST]:
        given = histories.given[form]
        index = shifted(reader.index(time.letter), time.offset - given.fresh[sources[0].text])
        need = f"the mean at {index} is taken just before {spelled(sources[:1])} is drawn"
        yield form, [index], () if given.is_sure else (need,)
