"""What a mean is given: the σ-field after its bar, or the one that the t of \\mathbb{E}_t stands for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...core.linear import constant
from ...core.ops.logic import RELATIONS
from ...core.randomness import exposed
from ...core.terms import ONE, Apply, Item, Name, Number, Over, Term
from ...core.traverse import substitute, subterms
from ...errors import BadInput
from ...syntax.conventions import TIMES
from .atoms import refuse_unmatched
from .clauses import is_dots
from .doubts import Evidence
from .nodes import LINKS, Node, ambiguity, has_kind, refusal
from .reading import Factor, Reading, factor_of

_ROUNDS = TIMES | set("knKNT")


def conditional_in(bracket: Node) -> Node | None:
    return bracket.parts[1] if bracket.kind == "fenced" and bracket.parts[1].kind == "conditional" else None


def field_in(reading: Reading, node: Node) -> Term:
    """One field or value, or a list of them."""
    parts = _listed(reading, node)
    return parts[0] if len(parts) == 1 else Apply("generated", *parts)


def _listed(reading: Reading, node: Node) -> list[Term]:
    nodes = node.parts if node.kind == "run" else (node,)
    phrases = [each for each in nodes if each.kind not in LINKS]
    if has_kind(phrases, "chain"):
        hint = r"for an event A, write \mathbb{E}[X \mathbb{1}[A]] / \mathbb{P}(A); or give \mathbb{1}[A] itself"
        raise refusal("what is given must be a σ-field or random values, and this is an event", hint, node)
    if [each.kind for each in nodes] != (["terms", "COMMA"] * len(phrases))[:-1]:
        raise refusal("what is given must be a list", "part its members with commas", node)
    if not any(map(is_dots, phrases)):
        return [_member(reading, each) for each in phrases]
    at = next(at for at, each in enumerate(phrases) if is_dots(each))
    return [
        _history(reading, phrases[:at], phrases[at + 1 : at + 2], node),
        *(_member(reading, e) for e in phrases[at + 2 :]),
    ]


def _member(reading: Reading, node: Node) -> Term:
    """\\sigma(X, Y) and (X, Y) are the field that these generate."""
    *before, last = node.parts
    if last.kind == "factor" and (bracket := factor_of(last)).is_bare and bracket.bracket in ("(", "{"):
        is_sigma = [each.name for each in before] == ["sigma"] and "sigma" not in reading.vocabulary.functions
        if (is_sigma and bracket.atom.phrases) or (not before and bracket.atom.phrases[1:]):
            refuse_unmatched(bracket.atom)
            parts = _listed(reading, bracket.atom.parts[1])
            return parts[0] if [each.op for each in parts] == ["history"] else Apply("generated", *parts)
    return reading.read(node)


def _history(reading: Reading, before: Sequence[Node], after: Sequence[Node], place: Node) -> Term:
    """As in X_1, \\dots, X_t."""
    items, vocabulary = [reading.read(each) for each in (*before, *after)], reading.vocabulary
    last = items.pop() if before and after else None
    is_plain = isinstance(last, Item) and last.name in vocabulary.random.intersection(vocabulary.lengths)
    if is_plain and isinstance(last, Item) and items == [last.at(Number(at + 1)) for at in range(len(items))]:
        return Apply("history", last.parts[0], last.index)
    hint = r'write X_1, \dots, X_t for a declared "random real[T]" or the like, or use a "filtration"'
    raise refusal("dots leave what is given unsaid", hint, place)


def full_or_conditional(mean: Factor) -> BadInput:
    hint = r"for the full one, drop the script; for a conditional one, write \mathbb{E}[X \mid Y]"
    return ambiguity(("the full mean", "a conditional one"), hint, mean.node)


def at_time(reading: Reading, mean: Factor) -> Term:
    """The field of \\mathbb{E}_t. Writers differ on whether it is the one at t or the one before."""
    vocabulary, sub = reading.vocabulary, mean.sub
    assert sub is not None
    rounds = {*_ROUNDS, *(vocabulary.past or ())[:1]} - (vocabulary.names - vocabulary.integers) - vocabulary.random
    is_one = len(sub.phrases) == 1 and sub.phrases[0].kind == "terms" and not has_kind(sub.walk(), "sub")
    if not is_one or not sub.letters <= rounds:
        raise full_or_conditional(mean)
    if vocabulary.past:
        return substitute(vocabulary.past[1], {vocabulary.past[0]: reading.read(sub)})
    if len(names := sorted(vocabulary.filtrations)) != 1:
        problem = "this conditional mean does not say what is given"
        hint = r'declare one "filtration", or define $\mathbb{E}_t[\cdot] = \mathbb{E}[\cdot \mid \mathcal{F}_t]$'
        raise refusal(problem, hint, mean.node)
    name, time = names[0], reading.read(sub)
    reading.evidence.pasts.append(field := Item(Name(name), time))
    readings = f"the mean given {field}", f"the one given {name}[{time - 1}]"
    hint = rf"say which in define, as in $\mathbb{{E}}_t[\cdot] = \mathbb{{E}}[\cdot \mid {name}_{{t-1}}]$"
    reading.doubt(ambiguity(readings, hint, mean.node), lambda claim: not _is_at_its_own_time(claim))
    readings = "the mean given all that has happened", f"the one given {field}, of which nothing is assumed"
    hint = rf"assume what is known, as in x_t \text{{ is }} {name}_t\text{{-measurable}}, or write \mid {name}_t"
    reading.doubt(ambiguity(readings, hint, mean.node), _takes_the_past_as_known)
    return field


def _takes_the_past_as_known(claim: Evidence) -> bool:
    """Whether such a mean is compared with something random, though nothing is said to be known."""
    random = claim.vocabulary.random - claim.vocabulary.filtrations
    relations = (each for each in claim.parts if each.op in RELATIONS and not random.isdisjoint(exposed(each)))
    return "a filtration" not in claim.notations and any(each in claim.pasts for each in subterms(*relations))


def _is_at_its_own_time(claim: Evidence) -> bool:
    """With the filtration named nowhere else, the two readings differ only in how its fields are numbered."""
    if "a filtration" not in claim.notations:
        return True
    # Whoever writes \mathbb{E}_{t-1} has moved the index already.
    is_moved = all(each.index.op == "+" and each.index.parts[1:] == (-ONE,) for each in claim.pasts)
    return is_moved or _has_no_rounds(claim) or any(_shows_what_is_known(claim, each) for each in _equations(claim))


def _has_no_rounds(claim: Evidence) -> bool:
    """Whether there is just one field, and no data of a round that it could come before."""
    items = {each for each in claim.parts if isinstance(each, Item)}
    fields = {each for each in items if each.name in claim.vocabulary.filtrations}
    time = claim.pasts[0].index.free
    is_bound = any(isinstance(each, Over) and each.index in time for each in claim.parts)
    return len(fields) == 1 and not is_bound and all(time.isdisjoint(each.index.free) for each in items - fields)


def _equations(claim: Evidence) -> Iterator[tuple[Term, ...]]:
    """The hypotheses that give the value of such a mean: its operand, its field and that value."""
    for each in (each for each in subterms(*claim.hypotheses) if each.op == "=="):
        for mean, value in (each.parts, each.parts[::-1]):
            if mean.op == "E_given" and mean.parts[1] in claim.pasts:
                yield *mean.parts, value


def _shows_what_is_known(claim: Evidence, equation: tuple[Term, ...]) -> bool:
    """The value of a mean is known in its field, and what is averaged is not."""
    operand, field, value = equation
    stated = {_timing(*each.parts) for each in subterms(*claim.hypotheses) if each.op == "known"}

    def are_known(term: Term, names: frozenset[str]) -> Iterator[bool]:
        names &= exposed(term) - claim.vocabulary.filtrations
        parts = (each for each in subterms(term) if isinstance(each, Name | Item) and each.name in names)
        whole = (each for each in parts if isinstance(each, Item) or each.name not in claim.vocabulary.sequences)
        return (_timing(each, field) in stated for each in whole)

    random = claim.vocabulary.random
    return any(are_known(value, random)) and not all(are_known(operand, random & claim.vocabulary.declared))


def _timing(value: Term, field: Term) -> tuple[object, ...]:
    """The same for x[t] at H[t] as for x[s] at H[s]."""
    if isinstance(value, Item) and isinstance(field, Item) and (lag := constant(field.index - value.index)) is not None:
        return value.name, lag
    return value, field


def defined_past(tree: Node) -> tuple[str, Node] | None:
    """The t and what is given, if this is \\mathbb{E}_t[\\cdot] = \\mathbb{E}[\\cdot \\mid ...]."""
    chain = tree.parts[0]
    if (
        len(tree.parts) > 1
        or chain.kind != "chain"
        or [each.text for each in chain.parts[1:-1]] not in (["=="], [":="])
    ):
        return None
    if any(each.kind != "factor" for side in chain.parts[::2] for each in side.parts):
        return None
    (mean, *own), (other, *rest) = (list(map(factor_of, side.parts)) for side in chain.parts[::2])
    if (mean.atom.text, other.atom.text) != ("E", "E") or not mean.sub or not mean.sub.name or mean.sup:
        return None
    if len(rest) != 1 or not (other.is_bare and rest[0].is_bare) or not (right := conditional_in(rest[0].atom)):
        return None
    operand = right.parts[0]
    held = (
        ["".join(part.spelling for part in each.node.parts[0].parts[1:-1]) for each in own if each.is_bare]
        if own
        else ["."]
    )
    is_general = held == [operand.spelling] and (operand.spelling == "." or bool(operand.name))
    return (mean.sub.name, right.parts[2]) if is_general else None
