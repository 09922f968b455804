"""A statement from its parts, once they are checked to make sense."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from ..core.definitions import Definition, Variable, reachable
from ..core.inference import Inference
from ..core.operations import Form, form_of
from ..core.ops.distributions import DISTRIBUTIONS, Continuous
from ..core.ops.unknowns import PROPERTIES
from ..core.orders import orders_in
from ..core.randomness import depends_on_law, exposed, names_in, takes_a_mean
from ..core.shapes import with_shared_dimension
from ..core.statement import Statement
from ..core.terms import Apply, Call, Item, Name, Term
from ..core.traverse import subterms, untyped
from ..core.types import Type, expect
from ..errors import BadInput
from .cycles import refuse_circular_lengths, refuse_cycles
from .objects import check_fields, check_functions
from .opening import opened
from .orders import with_hidden_constants
from .sizes import check_sizes

_FORMS = {
    "independent": "write independent(X, Y, ...), independent(X, H[t]), or independent(v) for a sequence's terms",
    "iid": "write iid(X, Y, ...) for names of one type, or iid(v) for the terms of a sequence",
    "martingale_difference": "write martingale_difference(v) or martingale_difference(v, w, ...)",
    "predictable": "write predictable(z, v, ...)",
    "drawn": "write drawn(X, Normal(0, 1))",
}


def state(
    goal: Term,
    hypotheses: Sequence[Term],
    declared: Mapping[str, Variable],
    definitions: Mapping[str, Definition],
    also_free: Iterable[str] = (),
    with_sizes: bool = False,
    constants: Sequence[str] | None = None,
) -> Statement:
    """Only the declarations and definitions that the parts use are kept. `with_sizes` names the shared dimension."""
    for name in sorted(declared.keys() & definitions.keys()):
        raise BadInput(f"{name} is both declared and defined", "a defined name needs no declaration", term=Name(name))
    typed = inference_for(tuple(declared.values()), tuple(definitions.values()))
    *hypotheses, goal = (expect(typed(each), Type.BOOL) for each in (*hypotheses, goal))
    whole = Statement(typed.variables, typed.definitions, tuple(hypotheses), goal)
    _check_randomness(whole)
    # A defined constant restricts the names in its rule, even where it is not mentioned itself.
    restricting = definitions.keys() & set(constants) if constants and orders_in(goal) else set()
    used = _used(whole, typed.variables, restricting.union(also_free))
    as_read = [term.name for term in subterms(*whole.terms) if isinstance(term, Name | Item | Call)]
    order = [name for name in dict.fromkeys([*declared, *as_read, *sorted(used)]) if name in used - definitions.keys()]
    variables = {name: typed.variables.get(name, Variable(name, Type.REAL)) for name in order}
    variables = with_shared_dimension(variables, definitions) if with_sizes else variables
    statement = replace(
        whole, variables=variables, definitions={n: d for n, d in whole.definitions.items() if n in used}
    )
    check_functions(statement, typed)
    check_fields(statement)
    if statement.has_sizes:
        check_sizes(statement)
    statement = with_hidden_constants(statement, constants)
    return opened(statement, frozenset(declared.keys() | definitions.keys()))


# The steps of a paper share most of their definitions and hypotheses, so these are checked once.
@lru_cache(maxsize=2**9)
def inference_for(declared: tuple[Variable, ...], definitions: tuple[Definition, ...]) -> Inference:
    bare = {each.name: each.rewritten(untyped) for each in definitions}
    inference = Inference({each.name: each for each in declared}, bare)
    refuse_cycles(bare)
    refuse_circular_lengths({each.name: Apply("Max", *each.limits) for each in declared if each.limits}, bare)
    return inference


def _used(statement: Statement, declared: Mapping[str, Variable], also_free: Iterable[str]) -> set[str]:
    used, missing = set[str](), statement.goal.free.union(also_free, *(each.free for each in statement.hypotheses))
    while missing:
        used |= reachable(missing, statement.definitions)
        limits = (limit for each in used & declared.keys() for limit in declared[each].limits)
        missing = frozenset(name for limit in limits for name in limit.free) - used
    return used


def _check_randomness(statement: Statement) -> None:
    randomness, definitions = statement.randomness, statement.definitions
    bodies = [body for each in definitions.values() for body in each.bodies]
    for term in subterms(statement.goal, *randomness.conditions, *bodies):
        if form_of(term) == Form.STRUCTURE and (term.is_typed or term.op != "independent"):
            raise BadInput(f"{term} can only be a hypothesis", "let it stand by itself in assume", term=term)
    for each in randomness.structures:
        _check_names(statement, each)
        _check_types(statement, each)
    lengths = [limit for each in statement.variables.values() for limit in _limits(statement, each)]
    drawn = [each for each in randomness.structures if each.op == "drawn"]
    constants = [part for each in subterms(*statement.terms) if each.op in PROPERTIES for part in each.parts[1:]]
    for term in (*lengths, *constants, *(each.parts[1] for each in drawn)):
        if reachable(term.free, definitions) & randomness.random:
            problem = "a length, a law's parameter or a function's constant cannot depend on a random name"
            raise BadInput(problem, "give it a name of its own, and relate the two in a hypothesis", term=term)
    _check_ties(statement)
    names = [each.parts[0] for each in drawn]
    for name in (each for each in names if names.count(each) > 1):
        raise BadInput(f"{name} is drawn from two laws", "use two names", term=name)


def _check_ties(statement: Statement) -> None:
    """An equation between a draw and a name that is independent of it leaves nothing random, so it is a slip."""
    randomness, variables = statement.randomness, statement.variables
    predicted = {names_in(each)[0] for each in randomness.structures if each.op == "predictable"}
    pending = list(randomness.conditions) if randomness.laws else []
    for each in pending:
        pending += each.parts if each.op == "and" else each.parts[:1] if each.op == "ForAll" else []
        own = [
            name
            for name, e in variables.items()
            if e.is_random and not randomness.carrying({name}).isdisjoint(exposed(each))
        ]
        others = [
            e for e in own if e not in {*randomness.laws, *predicted} and variables[e].type is not Type.FILTRATION
        ]
        if each.op == "==" and others and (draws := [name for name in own if name in randomness.laws]):
            if any(depends_on_law(part) for part in subterms(each)):
                continue
            problem = f"{others[0]} is independent of the draw {draws[0]}, and yet this equation ties the two"
            raise BadInput(problem, f"define {others[0]}, or assume predictable({others[0]}, {draws[0]})", term=each)


def _limits(statement: Statement, variable: Variable) -> list[Term]:
    is_single = variable.type in (Type.NORM, Type.SUBSET, Type.FILTRATION)
    if (is_single and variable.spans) or (variable.type in (Type.NORM, Type.SUBSET) and variable.is_random):
        what = "sequences of" if variable.spans else "random"
        raise BadInput(f"there are no {what} {variable.type}s", f'declare it as "{variable.type}"', term=variable.term)
    for limit in variable.limits:
        if takes_a_mean(limit, statement.definitions):
            hint = "give the length a name of its own, and relate the two in a hypothesis"
            raise BadInput("a length cannot depend on a mean", hint, term=limit)
    return variable.limits


def _check_names(statement: Statement, structure: Term) -> None:
    op, names = structure.op, names_in(structure)
    if len(set(names)) < (1 if op == "drawn" else len(structure.parts)):
        raise BadInput(f"{op} takes names, each once", _FORMS[op], term=structure)
    for position, name in enumerate(names):
        may_be_defined = position > 0 and op not in ("independent", "iid")
        is_random = name in statement.variables and statement.variables[name].is_random
        is_random = is_random and statement.variables[name].type is not Type.FILTRATION
        if not is_random and not (may_be_defined and name in statement.definitions):
            hint = f'declare {name} as "random real", "random vector[T]" or the like'
            raise BadInput(f"{op} needs a name that is declared random here", hint, term=Name(name))


def _check_types(statement: Statement, structure: Term) -> None:
    op, names = structure.op, names_in(structure)
    first = statement.variables[names[0]]
    needs_sequence = op in ("martingale_difference", "predictable") or (op != "drawn" and len(names) == 1)
    if needs_sequence and first.length is None:
        raise BadInput(f"{first.name} is not a sequence", _FORMS[op], term=structure)
    for name in names:
        variable, definition = statement.variables.get(name), statement.definitions.get(name)
        if (definition and definition.axes) or (variable and variable.spans and not variable.is_plain_sequence):
            raise BadInput(
                f"{op} takes only sequences with one index, from 1", f"shift the index of {name}", term=structure
            )
    if op == "drawn" and first.is_symmetric:
        raise BadInput("independent entries do not make a symmetric matrix", "use A + transpose(A)", term=structure)
    if op == "iid" and len({(each.type, statement.variables[each.name].shape) for each in structure.parts}) > 1:
        raise BadInput("names of different types cannot have one law", _FORMS[op], term=structure)
    if op == "drawn" and first.type == Type.INT and isinstance(DISTRIBUTIONS[structure.parts[1].op], Continuous):
        hint = rf'write UniformInt(1, n) or \mathrm{{Unif}}([n]), or declare {first.name} as "random real"'
        raise BadInput("this law does not give integers", hint, term=structure)
