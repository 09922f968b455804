"""A cited result with other terms for its letters. That its hypotheses hold for those is a need."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import islice, permutations
from operator import attrgetter

from ..claims.premises import Premise, names_in
from ..core.linear import constant, from_linear_form, linear_form, with_tidy_limits
from ..core.terms import ONE, Apply, Bind, Call, Name, Over, Term
from ..core.traverse import operands, substitute, subterms
from ..core.types import Type
from .facts import Fact, Kind, Offer
from .meanings import Meanings
from .source.passages import Role

_NONLINEAR = ("norm", "inner", "Abs", "sqrt", "log", "exp")
_MOST_VARIABLES = 4
_MOST_VALUES = 10  # for each
_MOST_INSTANCES = 2


def by_substitution(
    goal: Term, premises: Sequence[Premise], step: Fact, offers: Sequence[Offer], meanings: Meanings
) -> Iterator[Premise]:
    """Only those instances whose norms, products and function values are all in the step or in its definitions."""
    known = {each.term for each in premises}
    equations = [each.term for each in premises if each.term.op == "==" and each.term.parts[0] in subterms(goal)]
    assumed = (each.fact for each in offers if each.fact.kind != Kind.STEP and not each.need)
    letters = {name for each in assumed if each.passage is step.passage.proves for name in each.letters}
    for fact in (each.fact for each in offers if _is_a_cited_result(each, step)):
        link, steps = meanings.link(fact), tuple(each.id for each in fact.steps or [fact])
        for lemma in (each for each in link.terms if _is_plain(each, meanings)):
            own = {each for each in lemma.free if meanings.vocabulary.meanings[each].letter in letters}
            found = filter(_keeps_the_order, _substitutions(lemma, goal, equations, own))
            for values in islice(found, _MOST_INSTANCES):
                if (instance := substitute(lemma, values)) not in known:
                    guards = [~substitute(each, values) for each in _ranges(fact, lemma, values, meanings)]
                    instance = Apply("or", *guards, instance) if guards else instance
                    put = ", ".join(f"{_as_printed(name, meanings)} = {each}" for name, each in values.items())
                    needs = (*link.doubts, f"the hypotheses of {fact.id} hold for {put}")
                    yield Premise(fact.id, instance, needs, steps, is_guessed=True)


def at_given_indices(premises: Sequence[Premise], offers: Sequence[Offer]) -> Iterator[Premise]:
    """For "put k = 0 in (3)". The prover does not carry such a value into the limits of a sum."""
    cited = {each.fact.id for each in offers if each.is_cited}
    for value in (each for each in premises if each.term.op == "==" and not each.term.parts[1].free):
        index, number = value.term.parts
        if isinstance(index, Name) and index.type.is_whole and number.type.is_whole and not value.steps:
            for each in (e for e in premises if e.id in cited and index.name in e.term.free and e is not value):
                term = with_tidy_limits(substitute(each.term, {index.name: number}))
                yield replace(each, term=term, needs=(*each.needs, *value.needs), is_guessed=True)


def _is_a_cited_result(offer: Offer, step: Fact) -> bool:
    fact = offer.fact
    is_other = fact.passage.role == Role.RESULT and fact.passage not in (step.passage, step.passage.proves)
    return offer.is_cited and is_other and fact.kind == Kind.STEP and not fact.clause.qualifier


def _is_plain(lemma: Term, meanings: Meanings) -> bool:
    """An opaque term, or a mean, may depend on the letters that are replaced."""
    own = (meanings.vocabulary.meanings[each] for each in lemma.free)
    return not any(each.opaque for each in own) and not any(isinstance(e, Over | Bind) for e in subterms(lemma))


def _ranges(result: Fact, lemma: Term, values: Mapping[str, Term], meanings: Meanings) -> list[Term]:
    """Its hypotheses on the numbers that stand in its quantities. They must follow at the step."""
    inside = {name for each in _quantities(lemma) for name in each.free} & values.keys()
    under = (term for each in sorted(result.under, key=attrgetter("id")) for term in meanings.link(each).terms)
    terms = dict.fromkeys((*meanings.guards(result).terms, *under))
    return [e for e in terms if e.free & inside and all(each.type.is_number for each in names_in([e]))]


def _keeps_the_order(values: Mapping[str, Term]) -> bool:
    """Where x and x^+ become terms of one sequence, x^+ is the later."""
    pairs = ((values.get(name.removesuffix("_plus")), each) for name, each in values.items() if name.endswith("_plus"))
    calls = ((a, b) for a, b in pairs if isinstance(a, Call) and isinstance(b, Call) and a.name == b.name)
    return all((constant(b.parts[-1] - a.parts[-1]) or 0) >= 0 for a, b in calls if a.parts[-1].type.is_number)


def _as_printed(name: str, meanings: Meanings) -> str:
    meaning = meanings.vocabulary.meanings[name]
    return meaning.letter if meaning.is_bare else name


def _substitutions(lemma: Term, goal: Term, equations: Sequence[Term], shared: Set[str]) -> Iterator[dict[str, Term]]:
    """A constant keeps its name if it is `shared` with the citing result."""
    patterns, own = _quantities(lemma), _quantities(goal)
    pool = [*own, *(each for equation in equations for each in _quantities(equation))]
    keys, names = set(map(_key, pool)), [e for e in names_in([lemma]) if e.type in (Type.VECTOR, Type.REAL)]
    names = [each for each in names if not each.name.endswith("_star")]
    inside = [e for e in names if any(e.name in each.free for each in patterns)]
    variables = [each for each in inside if each.type.is_array or each.name not in goal.free]
    constants = [each for each in names if each not in inside and each.name not in goal.free | shared]
    if not patterns or len(variables) > _MOST_VARIABLES:
        return
    fits = keys.issuperset(map(_key, patterns))
    for values in [{}] if fits else _matches(patterns, variables, _values(pool), keys, {}):
        if {_key(substitute(each, values)) for each in patterns}.isdisjoint(map(_key, own)):
            continue
        taken = substitute(lemma, values).free
        others = [each for each in names_in([goal]) if each.type is Type.REAL and each.name not in taken]
        renamings = permutations(others, len(constants)) if len(constants) == len(others) == 1 else [constants]
        for renamed in renamings:
            found = values | {old.name: new for old, new in zip(constants, renamed, strict=True)}
            if changed := {name: each for name, each in found.items() if each != Name(name, each.type)}:
                yield changed


def _matches(
    patterns: Sequence[Term],
    variables: Sequence[Name],
    candidates: Sequence[Term],
    keys: Set[Hashable],
    values: Mapping[str, Term],
) -> Iterator[dict[str, Term]]:
    """Each pattern is checked as soon as its variables have values."""
    open_names = {each.name for each in variables}
    if any(_key(substitute(each, values)) not in keys for each in patterns if open_names.isdisjoint(each.free)):
        return
    if not variables:
        yield dict(values)
        return
    rest, first = [each for each in patterns if not open_names.isdisjoint(each.free)], variables[0]
    fitting = (each for each in candidates if each.type.rank == first.type.rank)
    for value in (each for each in islice(fitting, _MOST_VALUES) if each not in values.values()):
        yield from _matches(rest, variables[1:], candidates, keys, {**values, first.name: value})


def _quantities(term: Term) -> list[Term]:
    """Its outermost numbers that are norms, inner products or values of functions, outside its sums."""
    is_a_value = isinstance(term, Call) and any(each.type.is_array for each in term.arguments)
    if term.type.is_number and (is_a_value or term.op in _NONLINEAR):
        return [term]
    return [] if isinstance(term, Over | Bind | Call) else [e for part in operands(term) for e in _quantities(part)]


def _values(quantities: Sequence[Term]) -> list[Term]:
    """The addends of their operands, and then the operands without their constants."""
    forms = [linear_form(part) for each in quantities for part in operands(each)]
    forms = [{atom: weight for atom, weight in form.items() if atom != ONE} for form in forms]
    found = [*(atom for form in forms for atom in form), *(from_linear_form(form) for form in forms if form)]
    return [each for each in dict.fromkeys(found) if each.free and not each.type.is_whole]


def _key(quantity: Term) -> Hashable:
    """The same for |u - v| as for |v - u|, and for <u, v> as for <v, -u>."""
    forms = [frozenset(linear_form(each).items()) for each in operands(quantity)]
    if quantity.op not in ("norm", "inner", "Abs"):
        return quantity.name if isinstance(quantity, Call) else quantity.op, tuple(forms)
    return quantity.op, frozenset(frozenset((form, frozenset((a, -w) for a, w in form))) for form in forms)
