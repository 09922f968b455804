"""Refusing a statement whose functions or σ-fields make no sense."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ..core.definitions import reachable
from ..core.inference import Inference
from ..core.operations import Form, form_of
from ..core.randomness import takes_a_mean
from ..core.statement import Statement
from ..core.terms import Call, Item, Name, Term
from ..core.traverse import operands, subterms
from ..core.types import Type
from ..errors import BadInput, IllTyped


def _written_out(statement: Statement) -> Iterator[Term]:
    """Its typed subterms, with those of each defined function where it is used."""
    definitions = statement.definitions
    pending = [*statement.hypotheses, statement.goal]
    pending += [body for each in definitions.values() if not each.is_function for body in each.bodies]
    seen: set[Term] = set()
    while pending:
        if (term := pending.pop()) not in seen:
            seen.add(term)
            yield term
            pending += operands(term)
            if isinstance(term, Call | Name) and term.name in definitions and definitions[term.name].is_function:
                is_bound = isinstance(term, Name) and not term.type.is_function
                pending += [] if is_bound or (rule := statement.defined(term)) is None else [rule]


def check_functions(statement: Statement, typed: Inference) -> None:
    """`typed` has all the declarations, also those that the statement does not use."""
    if statement.is_plain and not any(each.op == "deriv" for each in subterms(*statement.terms)):
        return
    definitions = statement.definitions
    terms = list(_written_out(statement))
    for term in terms:
        if isinstance(term, Name) and term.type.is_function and term.name in definitions:
            if reachable(term.free, definitions) & statement.randomness.random or takes_a_mean(term, definitions):
                hint = "use it only at a point, or declare an unknown function and assume what it equals"
                raise BadInput(f"{term} has no gradient or properties: it has a random name or a mean", hint, term=term)
        elif term.op == "hessian" and isinstance(head := term.parts[0], Name) and head.name in definitions:
            statement.hessian(head.name, term.parts[1])
        elif term.op == "deriv" and isinstance(head := term.parts[0], Name) and head.name in definitions:
            statement.slope(head, term.parts[1])
        elif term.op in ("convex", "lipschitz") and isinstance(head := term.parts[0], Name):
            if head.name in definitions and _has_two_readings(statement, head, [*terms, *_as_declared(typed, head)]):
                problem = f"this is ambiguous: {head} may be a function of a real or of a vector"
                hint = (
                    "if its argument z is a vector, write w*z as diag(w) @ z; if a real, write v + z as v + z*ones(d)"
                )
                raise BadInput(problem, hint, term=term)
        elif isinstance(term, Call) and _may_capture(statement, term):
            problem = f"this is ambiguous: the mean in {term.name} may or may not range over its random argument too"
            raise BadInput(problem, "define it by a Sum over the index, or write the mean where it is used", term=term)


def _as_declared(typed: Inference, function: Name) -> Iterator[Term]:
    """Its call at its own parameter, if that is declared as a vector."""
    variable = typed.variables.get(typed.definitions[function.name].parameters[0])
    if variable is not None and variable.term.type == Type.VECTOR:
        with suppress(IllTyped):
            yield typed(Call(Name(function.name), variable.term))


def _has_two_readings(statement: Statement, function: Name, terms: list[Term]) -> bool:
    """Whether it, or a function that it calls, gives a number both for a real and for a vector, as norm(w*z) does."""
    names = reachable([function.name], statement.definitions)
    takes = {(function.name, 0, function.type is not Type.REAL_FUNCTION)}
    for call in (each for each in terms if isinstance(each, Call) and each.name in names and each.type.is_number):
        takes |= {(call.name, k, e.type.is_array) for k, e in enumerate(call.arguments) if e.type is not Type.ZERO}
    return any((name, k, not is_array) in takes for name, k, is_array in takes)


def _may_capture(statement: Statement, call: Call) -> bool:
    """F(y) = E(f[i](y)) is likely to be meant as a fixed function, but its mean would range over a random y."""
    definitions, randomness = statement.definitions, statement.randomness
    if not any(map(randomness.is_random, call.arguments)) or not takes_a_mean(call.parts[0], definitions):
        return False
    needed = (definitions[name] for name in reachable([call.name], definitions) & definitions.keys())
    items = (each for each in subterms(*(body for own in needed for body in own.bodies)) if isinstance(each, Item))
    return any(reachable(index.free, definitions) & randomness.random for each in items for index in each.parts[1:])


def check_fields(statement: Statement) -> None:
    if not any(form_of(each) == Form.FIELD or each.op.endswith("_given") for each in subterms(*statement.terms)):
        return
    randomness, definitions = statement.randomness, statement.definitions
    for term in _written_out(statement):
        if term.op == "at_time" and reachable(term.parts[1].free, definitions) & randomness.random:
            hint = "sum over the values of the time, as in Sum(E(X, given=H[t]) if tau == t else 0, (t, 1, T))"
            raise BadInput("the time of a filtration cannot be random", hint, term=term)
        for part in term.parts if term.op == "generated" else ():
            if part.type is not Type.FIELD and not randomness.is_random(part):
                hint = 'declare it as "random real" or the like, or write H[t] for H = "filtration"'
                raise BadInput(f"{part} is not random, so it is not clear what is given", hint, term=part)
