"""A letter with its scripts: a name, or a term of a sequence."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ...core.ops.algebra import pi
from ...core.terms import ONE, ZERO, Apply, Item, Name, Term
from ...syntax.conventions import CONSTANTS, COUNTERS, TIMES, letter_of
from ...syntax.words import RESERVED
from .doubts import unless_alone
from .nodes import NAMES, Node, ambiguity, has_kind, refusal
from .reading import Factor, Reading, lone_factor
from .subscripts import subscripted
from .vocabulary import Vocabulary

EULER = Apply("exp", ONE)


def as_name(factor: Factor) -> Factor | None:
    """The factor as a name, which includes a star, plus or prime. The braces in {x_0}_t are ignored."""
    if factor.atom.kind == "group" and (inner := lone_factor(factor.atom)) and (inner := as_name(inner)):
        if inner.sub and factor.sub and not inner.sup and (label := label_of(inner.sub)):
            inner = replace(inner, atom=replace(inner.atom, text=f"{inner.atom.text}_{label}"), sub=None)
        if (inner.sub and factor.sub) or (inner.sup and factor.sup) or inner.is_factorial:
            return None
        factor = replace(factor, atom=inner.atom, sub=inner.sub or factor.sub, sup=inner.sup or factor.sup)
    if factor.atom.kind not in NAMES:
        return None
    text, sup = factor.atom.text + "_prime" * factor.primes, factor.sup
    if sup and re.fullmatch(r"\*|\+|(prime)+", sup.spelling):
        text, sup = text + sup.spelling.replace("*", "_star").replace("+", "_plus").replace("prime", "_prime"), None
    return replace(factor, atom=replace(factor.atom, text=text), sup=sup, primes=0)


def label_of(script: Node) -> str:
    """A subscript as part of a name, if it is no more than letters and digits."""
    tokens = [each for each in script.walk() if not each.parts and each.kind not in ("LBRACE", "RBRACE")]
    spellings = {"COMMA": "_", "TIMES *": "star", "MARK infinity": "inf", "OPERATOR Max": "max", "OPERATOR Min": "min"}
    texts = [
        spellings.get(each.kind) or spellings.get(f"{each.kind} {each.text}")
        or (each.text if each.kind in (*NAMES, "NUMBER", "OPERATOR") else "?")
        for each in tokens
    ]  # fmt: skip
    return label if re.fullmatch(r"\w+", label := "".join(texts)) else ""


def iterate_in(script: Node | None) -> Node | None:
    """The t of x^{(t)}."""
    bracket = script and script.fenced_by("(")
    return bracket.phrases[0] if bracket and len(bracket.phrases) == 1 else None


def stem_of(vocabulary: Vocabulary, factor: Factor) -> str:
    """Where F names a function, a claim's only filtration has another letter, and is still typed as \\mathcal{F}."""
    stem = vocabulary.spelling(factor.atom.text)
    is_only = stem == "F_cal" and stem not in vocabulary.names and len(vocabulary.filtrations) == 1
    return min(vocabulary.filtrations) if is_only else stem


def _note_filtration(reading: Reading, factor: Factor, stem: str) -> None:
    if reading.vocabulary.spelling(factor.atom.text) == stem:
        reading.evidence.notations |= {"a filtration", "a filtration by its name"}
        return
    reading.evidence.notations.add("a filtration")
    error = ambiguity((f"the filtration {stem}", "another one"), "use one letter, or declare F_cal too", factor.node)
    reading.doubt(error, lambda claim: "a filtration by its name" in claim.notations)


def named(reading: Reading, factor: Factor) -> tuple[Term, Factor]:
    """The term, and the scripts that are left."""
    vocabulary, sub = reading.vocabulary, factor.sub
    stem = stem_of(vocabulary, factor)
    if stem in vocabulary.filtrations:
        _note_filtration(reading, factor, stem)
    if stem in vocabulary.barred:
        raise refusal(vocabulary.barred[stem], "", factor.node)
    if stem in reading.bound and not sub:
        return Name(stem), factor
    if sub and sub.spelling == "+" and stem not in vocabulary.sequences | vocabulary.vectors | vocabulary.functions:
        return _positive_part(reading, factor, stem), replace(factor, sub=None)
    is_a_name = sub and vocabulary.spelling(f"{stem}_{label_of(sub)}") in vocabulary.names
    if sub and not is_a_name and (entry := subscripted(reading, factor, stem, sub)) is not None:
        return entry, replace(factor, sub=None)
    if sub and (item := _item(reading, factor, stem, sub)) is not None:
        if (second := iterate_in(factor.sup)) and second.atom:
            raise ambiguity(("a power", "a second index"), "drop the brackets of a power", factor.node)
        return item, replace(factor, sub=None)
    name = vocabulary.spelling(f"{stem}_{_label(reading, factor, stem, sub)}") if sub else stem
    if name in vocabulary.sequences and factor.sup and factor.sup.spelling not in ("2", "transpose"):
        return Item(Name(name), reading.read(iterate_in(factor.sup) or factor.sup)), replace(factor, sub=None, sup=None)
    _check(reading, factor, name)
    constants = {"pi": pi, "e": EULER}
    term = constants[name] if name in constants and name not in vocabulary.names else Name(name)
    if term == pi:
        error = ambiguity(("the number pi", "a variable"), 'declare π as "real", or rename the other', factor.node)
        # A policy has companions such as pi_ref.
        reading.doubt(error, lambda claim: any(name.startswith("pi_") for each in claim.terms for name in each.free))
    elif term == EULER and factor.sup and re.fullmatch(r"[kt](?:[-+]1)?", power := factor.sup.spelling):
        error = ambiguity(("a power of e", "a term of a sequence e"), r"write \exp, or declare e", factor.node)
        reading.evidence.notations.add(f"e^{power}")
        reading.doubt(error, lambda claim: len(power) > 1 and f"e^{power[0]}" in claim.notations)
    return term, replace(factor, sub=None)


def _positive_part(reading: Reading, factor: Factor, stem: str) -> Term:
    """x_+ is a name of its own where there is no x, and may be the next x where an equation gives its value."""
    readings = f"the positive part of {stem}", "a name of its own"
    error = ambiguity(readings, f"write ({stem})_+, or use another name", factor.node)
    is_given = re.match(r"[\s&]*(?::?=|\\coloneq|\\triangleq)", reading.formula[factor.node.end :])
    if is_given or factor.atom.kind == "BOLD" or f"{stem}_plus" in reading.vocabulary.names or stem in ("e", "pi"):
        raise error
    if stem not in reading.vocabulary.names and stem not in reading.bound:
        reading.doubt(error, unless_alone(stem))
    return Apply("Max", named(reading, Factor(factor.node, factor.atom))[0], ZERO)


def _item(reading: Reading, factor: Factor, stem: str, sub: Node) -> Term | None:
    vocabulary, phrases = reading.vocabulary, sub.phrases
    whole = vocabulary.spelling(f"{stem}_{label_of(sub)}")
    if stem in vocabulary.sequences and len(phrases) == 1 and sub.spelling != "*":
        if whole not in vocabulary.names:
            if sub.spelling in ("Max", "Min"):
                word = sub.spelling.lower()
                readings = f"the {word}imum of the terms of {stem}", "a bound that is given"
                raise ambiguity(readings, f"write \\{word}_t {stem}_t, or declare {whole}", factor.node)
            if _may_be_several(reading, phrases[0]):
                hint = f"a sequence takes one index; write \\cdot for a product, or declare {whole}"
                raise ambiguity(("a product", "several indices or a label"), hint, factor.node)
            return Item(Name(stem), reading.read(sub))
        if sub.spelling != "0":  # which no declared sequence has
            raise ambiguity((f"the name {whole}", f"a term of the sequence {stem}"), "rename one", factor.node)
    if has_kind(sub.walk(), "COLON"):
        raise refusal("a range of indices may mean a sum, or the terms side by side", "write it out", factor.node)
    for index in phrases if len(phrases) > 1 else ():
        others = [each for each in phrases if each is not index]
        name = vocabulary.spelling("_".join([stem, *map(label_of, others)]))
        if name in vocabulary.sequences and not _indices_in(reading, others):
            return Item(Name(name), reading.read(index))
    return None


def _may_be_several(reading: Reading, index: Node) -> bool:
    """Whether a subscript may be several indices: ij may, but kT may not if T is a declared integer."""
    atoms = [each.parts[0] if each.kind == "factor" else each for each in index.parts]
    loose = [each for each in atoms if each.text not in reading.vocabulary.integers or each.text in reading.bound]
    is_word = has_kind(atoms, "OPERATOR") and len(atoms) == 1
    return is_word or (len(loose) > 1 and all(each.kind in NAMES for each in atoms))


def _indices_in(reading: Reading, scripts: Sequence[Node]) -> set[str]:
    return {letter for each in scripts for letter in each.letters if letter in reading.bound or letter in reading.spent}


def _label(reading: Reading, factor: Factor, stem: str, sub: Node) -> str:
    label, indices = label_of(sub), _indices_in(reading, [sub])
    is_known = reading.vocabulary.spelling(f"{stem}_{label}") in reading.vocabulary.names
    if len(sub.phrases) > 1 and (indices or not label or (stem in reading.vocabulary.sequences and not is_known)):
        hint = f'declare {stem} as "vector(d)[T]", "matrix(m, n)" or "real[T, M]"'
        raise refusal(f"{stem} does not take so many indices", hint, factor.node)
    if indices and not indices & set(reading.bound):
        _refuse_spent(min(indices), sub)
    if not label or (indices and (label in indices or not is_known)):
        hint = f'declare {stem} as "real[T]", "vector[T]" or "function[T]", or define it'
        if label:
            raise ambiguity((f"a term of a sequence {stem}", f"the name {stem}_{label}"), hint, factor.node)
        raise refusal(f"{stem} has an index, and is not a sequence", hint, factor.node)
    return label


def _check(reading: Reading, factor: Factor, name: str) -> None:
    vocabulary, stem = reading.vocabulary, factor.atom.text
    if name in reading.spent:
        _refuse_spent(name, factor.node)
    if name in vocabulary.barred:
        raise refusal(vocabulary.barred[name], "", factor.node)
    if name in vocabulary.names:
        return
    if factor.atom.kind == "WORD" or (name in RESERVED and name != "pi"):
        hint = f"if it is a name, declare or define {name}; if it is a product, put spaces between its letters"
        if stem.endswith("_cal"):
            hint = (
                f'declare or define {name}; for a "convex set" or a "filtration", {stem.removesuffix("_cal")} will do'
            )
        raise refusal(f"`{reading.source(factor.atom)}` is not known", hint, factor.atom)
    if stem.endswith("_plus"):
        raise ambiguity(("a positive part", f"the name {name}"), f"write (x)^+, or declare {name}", factor.node)
    if stem.endswith("_prime") and stem.removesuffix("_prime") in vocabulary.vectors | vocabulary.functions:
        raise ambiguity(("a transpose or derivative", f"the name {name}"), f"declare {name}", factor.node)
    if (inside := iterate_in(factor.sup)) and _may_be_an_index(inside, name):
        hint = f"declare {name} as a sequence, or drop the brackets"
        raise ambiguity(("a power", f"a term of a sequence {name}"), hint, factor.node)


def _may_be_an_index(script: Node, name: str) -> bool:
    """Whether the t of x^{(t)} may be an index, and not a power."""
    if len(script.letters) < 2 and re.fullmatch(r"\w+|[a-z][-+]\d+", script.spelling):
        return True
    return letter_of(name) not in CONSTANTS and bool(script.letters) and script.letters <= COUNTERS | TIMES


def _refuse_spent(index: str, node: Node) -> None:
    hint = "a sum reaches to the next +, - or relation; put all that it covers in brackets, or use another letter"
    readings = f"it may mean that the sum goes on, or another {index}"
    raise refusal(f"the index {index} is used beyond its reach: {readings}", hint, node)
