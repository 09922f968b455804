"""Names that \\forall or \\arg\\min binds over all the reals, all the vectors, or those that meet a condition."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...core.terms import Apply, Bind, Item, Name, Term
from ...core.traverse import conjuncts, rewrite, subterms, unused_name
from ...core.types import Type
from ...syntax.conventions import COUNTERS, is_counted_by, is_parameter, letter_of
from .clauses import Clause, is_subject
from .doubts import Evidence
from .names import as_name, named
from .nodes import Node, ambiguity, refusal
from .objects import set_in
from .reading import Reading, lone_factor
from .vocabulary import Vocabulary

FORMS = r"write \forall t \in [T], \forall x \in K, \forall x > 0 or \forall x, y, and a colon before the statement"
_SIGNS = ("<", "<=", ">", ">=", "!=")


@dataclass(frozen=True)
class Variable:
    name: Name  # with its type, if the formula shows it
    guards: tuple[Term, ...]

    def for_all(self, body: Term) -> Term:
        if self.guards:
            body = ~(Apply("and", *self.guards) if self.guards[1:] else self.guards[0]) | body
        return Bind.of("Every", self.name, body)


def subjects_of(clause: Clause) -> Sequence[Node]:
    """The names in x, y or in x, y \\in K or in 0 < x < 1. None if the clause has no such form."""
    node = clause.node
    sides, signs = node.parts[::2], [each.text for each in node.parts[1::2]]
    if node.kind != "chain":
        subjects = [*clause.heads, node]
    elif len(signs) == 1 and signs[0] in ("in", *_SIGNS):
        subjects = [*clause.heads, sides[0]]
    else:
        subjects = [] if clause.heads or not set(signs) <= set(_SIGNS) else list(sides[1:-1])
    return subjects if not clause.tails and all(map(is_subject, subjects)) else ()


def is_over_a_set(reading: Reading, clause: Clause) -> bool:
    return (domain := _domain(clause)) is not None and set_in(reading, domain) is not None


def is_over_vectors(reading: Reading, clause: Clause) -> bool:
    return _type_in(reading, _domain(clause)) == Type.VECTOR


def _domain(clause: Clause) -> Node | None:
    is_member = clause.node.kind == "chain" and clause.node.parts[1].text == "in" and subjects_of(clause)
    return clause.node.parts[2] if is_member else None


def _type_in(reading: Reading, domain: Node | None) -> Type:
    """Of the members of a convex set, or of a set of numbers."""
    if domain is None or not ((atom := domain.atom) and atom.kind == "SET"):
        is_of_slopes = domain is not None and any(each.text == "partial" for each in domain.walk())
        return Type.VECTOR if is_of_slopes or set_in(reading, domain) is not None else Type.UNKNOWN
    is_space = re.fullmatch(r"R\^([a-zA-Z]|\d+)", atom.text)
    return Type.VECTOR if is_space else Type.REAL if atom.text[0] == "R" else Type.INT


def bound(
    reading: Reading, clause: Clause, read: Callable[[], Term], like: Term | None = None
) -> tuple[list[Variable], Term]:
    """What the clause binds, and the body. Under \\arg\\min, `like` is the minimiser."""
    outer, subjects, domain = reading.vocabulary, subjects_of(clause), _domain(clause)
    if not subjects:
        raise refusal("this has no range, and names no variable", FORMS, clause.whole)
    type = _type_in(reading, domain)
    type = Type.VECTOR if type is Type.UNKNOWN and like is not None and outer.is_vector(like) else type
    names = [_variable(reading, each, type, is_local=like is not None) for each in subjects]
    _check_guard(reading, clause, names)
    for name in names:
        reading.vocabulary = _with_variable(reading.vocabulary, name)
    guards, body = _guards(reading, clause), read()
    reading.vocabulary = outer
    if like is None and type is Type.UNKNOWN:
        _refuse_counts(reading, clause, names, body)
    _refuse_labels(reading, clause, names, body)
    if like is None:
        _doubt_bare_for(reading, clause, names)
    beside = () if like is None else (like,)
    for at, name in enumerate(names):
        # The claim's own declaration of the name must not reach the variable.
        if name.name in outer.sequences or (like is not None and name.name in outer.names):
            used = subterms(body, *guards, *names, *beside)
            taken = outer.names.union(
                reading.bound, *(e.free | e.variable.free if isinstance(e, Bind) else e.free for e in used)
            )
            letter = next((each for each in "yzuvw" if each not in taken), name.name)
            names[at] = Name(unused_name(letter, taken), name.type)
            body, *guards = (_renamed(each, name.name, names[at].name) for each in (body, *guards))
    variables: list[Variable] = []
    for name in reversed(names):
        variables.insert(0, Variable(name, tuple(each for each in guards if name.name in each.free)))
        guards = [each for each in guards if name.name not in each.free]
    return variables, body


def _variable(reading: Reading, node: Node, type: Type, is_local: bool) -> Name:
    vocabulary, factor = reading.vocabulary, lone_factor(node)
    assert factor is not None
    term, left = named(reading, as_name(factor) or factor)
    if not isinstance(term, Name) or not left.is_bare or term.name in reading.bound:
        raise refusal("this cannot be a variable", "use a letter of its own", node)
    name = term.name
    own = Type.VECTOR if name in vocabulary.vectors else Type.INT if name in vocabulary.integers else Type.UNKNOWN
    if is_local or name in vocabulary.sequences:
        return Name(name, own if type is Type.UNKNOWN else type)
    if name in vocabulary.names - vocabulary.declared:
        raise refusal(f"{name} is defined, so it has one value", "use a letter of its own", node)
    if name in vocabulary.declared and type not in (Type.UNKNOWN, Type.REAL if own is Type.UNKNOWN else own):
        hint = f'declare it as "{type}", or use another letter'
        raise refusal(f"{name} is declared with another type than this range has", hint, node)
    return Name(name, type)


def _with_variable(vocabulary: Vocabulary, variable: Name) -> Vocabulary:
    if not variable.is_typed:
        return vocabulary
    name = {variable.name}

    def among(names: frozenset[str], is_member: bool) -> frozenset[str]:
        return names | name if is_member else names if name <= vocabulary.sequences else names - name

    return replace(
        vocabulary,
        names=vocabulary.names | name,
        declared=vocabulary.declared | name,
        vectors=among(vocabulary.vectors, variable.type.is_array),
        integers=among(vocabulary.integers, variable.type is Type.INT),
        numbers=among(vocabulary.numbers, variable.type.is_number),
    )


def _check_guard(reading: Reading, clause: Clause, names: Sequence[Name]) -> None:
    node, vocabulary = clause.node, reading.vocabulary
    if (domain := _domain(clause)) is None:
        ends = [each.name for each in node.parts[::2]] if node.kind == "chain" else []
        for other in (each for each in ends if each and each not in map(str, names)):
            if not is_parameter(other) or is_parameter(names[-1].name):
                hint = rf"write \forall {names[-1]}, {other}: ... \implies ..., with the variables listed"
                raise ambiguity((f"all values of {names[-1]} alone", f"those of {other} too"), hint, clause.whole)
    elif domain.spelling.startswith("R^") and any(each.name not in vocabulary.declared for each in names):
        sizes = {f"R^{size}" for shape in vocabulary.sizes.values() for size in shape}
        if names[0].type.is_array and sizes - {domain.spelling}:
            raise refusal(
                "this may not be the size of the claim's vectors", "declare the variable with its size", domain
            )


def _guards(reading: Reading, clause: Clause) -> list[Term]:
    """Membership of all the reals or vectors is read as x == x, and left out."""
    if (node := clause.node).kind != "chain":
        return []
    chains = [*(replace(node, parts=(each, *node.parts[1:])) for each in clause.heads), node]
    found = [part for each in chains for part in conjuncts(reading.read(each))]
    return [each for each in found if each.op != "==" or each.parts[0] != each.parts[1]]


def _doubt_bare_for(reading: Reading, clause: Clause, names: Sequence[Name]) -> None:
    """In `F is L-smooth for L > 0`, the word does not mean all."""
    if not re.search(r"(?i)\bfor\W*$", reading.formula[: clause.whole.start]):
        return
    for name in (each.name for each in names):
        hint = rf"write \forall, or make the condition on {name} a hypothesis of its own"
        error = ambiguity((f"all such {name}", f"the {name} of the claim"), hint, clause.whole)
        reading.doubt(error, partial(_is_the_claims_own, name))


def _is_the_claims_own(name: str, claim: Evidence) -> bool:
    return is_parameter(name) or any(name in each.free for each in (*claim.hypotheses, *claim.goals))


def _refuse_counts(reading: Reading, clause: Clause, names: Sequence[Name], body: Term) -> None:
    """A sequence has no terms beyond its length, so a statement for all integers would hold nowhere."""
    for name in (each.name for each in names):
        if is_counted_by(body, name):
            raise refusal("this quantifier has no range of integers with both of its ends", FORMS, clause.whole)
        if letter_of(name) in COUNTERS and name not in reading.vocabulary.names:
            raise ambiguity(("all integers", "all reals"), f'declare {name} as "int" or "real"', clause.whole)


def _refuse_labels(reading: Reading, clause: Clause, names: Sequence[Name], body: Term) -> None:
    """An undeclared L_x is one number, which would not change with x."""
    for whole in sorted(body.free - reading.vocabulary.names):
        stem, *labels = whole.split("_")
        if any(each.name in labels for each in names):
            hint = f'declare {stem} as a sequence or a function, or {whole} as "real"'
            raise ambiguity((f"that {whole} changes with its subscript", "one number"), hint, clause.whole)


def _renamed(term: Term, old: str, new: str) -> Term:
    """Only where it stands alone: in \\|x - x_t\\|, the second x is the sequence."""

    def rule(part: Term) -> Term | None:
        if isinstance(part, Item):
            return part.with_parts(part.parts[0], *(rewrite(each, rule) for each in part.parts[1:]))
        return part if old not in part.free else Name(new) if isinstance(part, Name) else None

    return rewrite(term, rule)
