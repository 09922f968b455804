"""The Kullback-Leibler divergence between two normal laws whose covariances are multiples of the identity."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...core.ops.norms import norm
from ...core.terms import ONE, ZERO, Apply, Term
from .arrays import NUMBER, VECTOR
from .atoms import Row, spelled, split
from .optima import Law, OptimumReader
from .trees import Tree

_DIVERGENCE = re.compile(r"\\?KL|D(?:_cal)?_\{K ?L\}", re.IGNORECASE)
_IDENTITY = re.compile(r"(?:bold )?I(?:_\{(\w)\})?")


def laws_of_divergence(reader: OptimumReader, call: Tree, divergence: Term) -> Iterator[Law]:
    """KL(N(m, s I) || N(m', s' I)) = d/2 (s/s' - 1 - log(s/s')) + |m - m'|^2 / (2 s')."""
    normals = [own for each in call.parts if (own := _normal(each.row))]
    if not _DIVERGENCE.fullmatch(call.head.spelling) or len(normals) != 2 or len(call.parts) != 2:
        return
    (mean, variance, size), (other_mean, other_variance, _) = normals
    size = size or reader.vocabulary.size or "d"
    one, other = (reader.number(each) if each else ONE for each in (variance, other_variance))
    if any(reader.vocabulary.shapes.of(reader.vocabulary.tree(e)) != NUMBER for e in (variance, other_variance) if e):
        return
    means = [reader.read(reader.vocabulary.tree(each), VECTOR) for each in (mean, other_mean)]
    shift = means[0] if means[1] == ZERO else means[0] - means[1]
    value = reader.index(size) / 2 * (one / other - 1 - Apply("log", one / other))
    value += norm(shift) ** 2 / (2 * other) if shift.type.is_array else ZERO
    guards = tuple(each > ZERO for each in (one, other) if each.free)
    yield Law(Apply("==", divergence, value), needs=(f"the dimension is {size}",), guards=guards)


def _normal(row: Row) -> tuple[Row, Row, str] | None:
    """The mean, the factor of the identity, and the size below that."""
    if len(row) != 2 or row[0].spelling not in ("N", "N_cal") or row[1].bracket != "(" or not row[1].is_bare:
        return None
    mean, *rest = split(row[1].inside, "COMMA")
    identity = _IDENTITY.fullmatch(spelled(rest[0][-1:])) if len(rest) == 1 and mean else None
    is_a_factor = identity and not any(each.kind in ("SIGN", "TIMES", "SLASH") for each in rest[0])
    return (mean, rest[0][:-1], identity[1] or "") if identity and is_a_factor else None
