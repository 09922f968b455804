"""The law after a \\sim."""

from __future__ import annotations

from dataclasses import replace

from ...core.ops.distributions import DISTRIBUTIONS
from ...core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from .atoms import arguments
from .nodes import Node, ambiguity, refusal
from .ranges import integers_in
from .reading import Factor, Reading, factor_of
from .vocabulary import Vocabulary


def drawn(reading: Reading, subject: Term, sign: Node, law: Node) -> Term:
    if isinstance(subject, Item) and sign.reason.lower().replace(".", "").replace(" ", "") != "iid":
        hint = rf"for the first, write {subject.name} \sim ..., or \overset{{iid}}{{\sim}} for all its terms"
        raise ambiguity(("independent draws", "only that each term has this law"), hint, sign)
    return Apply("drawn", subject, law_in(reading, law))


def with_whole_draws(term: Term, vocabulary: Vocabulary) -> Term:
    """To draw every term of a sequence from one law is to draw the sequence."""
    match term:
        case Over("ForAll", Apply("drawn", (Item(name, Name(own)), law)), index, Number(1), high):
            is_whole = own == index and index not in law.free and vocabulary.lengths.get(name) == high
            return Apply("drawn", Name(name), law) if is_whole else term
    return term


def law_in(reading: Reading, node: Node) -> Term:
    head, *rest = node.parts
    name = {"N_cal": "N", "U_cal": "Uniform", "U": "Uniform", "Unif": "Uniform", "Exp": "Exponential"}.get(
        head.spelling, head.spelling
    )
    bracket = factor_of(rest[0]) if len(rest) == 1 and rest[0].kind == "factor" else None
    if name == "Rademacher" and not rest:
        return Apply(name)
    if name == "Uniform" and bracket and bracket.is_bare and (finite := _on_a_finite_set(reading, bracket)) is not None:
        return finite
    if name not in (*DISTRIBUTIONS, "N") or not bracket or not bracket.is_bare or bracket.bracket not in ("(", "["):
        raise refusal("this law is not known", f"the laws are {', '.join(DISTRIBUTIONS)}", node)
    phrases = bracket.atom.phrases
    if name in ("N", "Normal") and len(phrases) == 2:
        return _normal(reading, name, *phrases)
    interval = phrases[0].fenced_by("[") if len(phrases) == 1 and name == "Uniform" else None
    return Apply("Normal" if name == "N" else name, *arguments(reading, interval or bracket.atom))


def _on_a_finite_set(reading: Reading, bracket: Factor) -> Term | None:
    """The set may stand in round brackets or not."""
    phrases = bracket.atom.phrases
    members = (phrases[0].fenced_by("[", "{") if bracket.bracket == "(" and len(phrases) == 1 else None) or bracket.atom
    if ends := integers_in(reading, members):
        return Apply("UniformInt", *ends)
    if members.bracket != "{":
        return None
    values = sorted(each.spelling.lstrip("+") for each in members.phrases)
    if values not in (["-1", "1"], ["0", "1"]):
        hint = r"write \{1, \dots, n\} or [n] for all integers from one to another"
        raise ambiguity(("just these values", "all integers between them"), hint, members)
    return Apply("Rademacher") if "-1" in values else Apply("UniformInt", ZERO, ONE)


def _normal(reading: Reading, name: str, mean: Node, spread: Node) -> Term:
    """N takes a variance, and the language's Normal takes a standard deviation."""
    scale = replace(spread, parts=spread.parts[:-1]) if spread.parts[-1].spelling in ("I", "Id") else spread
    variance = reading.read(scale) if scale.parts else ONE
    if name == "Normal" and variance != ONE:
        raise ambiguity(("a variance", "a standard deviation"), r"write \mathcal{N}(\mu, \sigma^2)", spread)
    is_square = variance.op == "**" and variance.parts[1] == Number(2)
    deviation = variance.parts[0] if is_square else ONE if variance == ONE else Apply("sqrt", variance)
    return Apply("Normal", reading.read(mean), deviation)
