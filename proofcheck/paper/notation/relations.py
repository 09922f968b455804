"""A chain's links and conditions as terms."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ...claims.premises import DOTS, REAL, SQUARE
from ...core.linear import constant
from ...core.shapes import names_sizes
from ...core.terms import MAX_DEPTH, ONE, ZERO, Apply, Call, Name, Over, Term
from ...core.traverse import subterms
from ...core.types import Type
from ...errors import BadInput
from ...syntax.conventions import letter_of
from .atoms import Row, has_kind, letters_in, spelled, split, walk
from .chains import Chain, is_dots
from .columns import sum_of_columns
from .elaboration import MATRIX, NUMBER, VECTOR, Elaboration
from .entries import of_entries
from .listed import Listed, listed_in
from .operators import set_name
from .optima import Law, Member
from .trees import Tree
from .usage import ANY_INDEX, DEFINITE, letter, size_of_set
from .vocabulary import ANY_POINT, EQUALITIES, ORDERS, Meaning, Vocabulary

_OF_SQUARES = ("det", "inv", "mpow", "eig_min", "eig_max", "eye", "pd", "weighted_norm")
_OF_POINTS = ("call", "gradient", "norm", "inner", "mean")
ANY_VECTOR = "any vector"  # the letter of the vector on which both sides of an equation of matrices act


@dataclass(frozen=True)
class Link:
    """It has no terms if it cannot be read, or if it only declares."""

    terms: tuple[Term, ...] = ()
    doubts: tuple[str, ...] = ()
    problem: str = ""
    is_hedged: bool = False
    laws: tuple[Law, ...] = ()  # that come with it
    members: tuple[Member, ...] = ()


def link_of(chain: Chain, at: int, vocabulary: Vocabulary, is_assumed: bool = False) -> Link:
    reader = Elaboration(vocabulary, chain.formula)
    op, right = chain.ops[at], chain.sides[at + 1]
    lefts = [*(chain.subjects if not at else ()), chain.sides[at]]
    if not is_assumed and (across := _across_dots(chain, at)):
        lefts, op, right = [across[0]], across[1], across[2]
        reader.doubts.append(DOTS)
    try:
        if chain.problem:
            raise BadInput(chain.problem)
        if op in ORDERS and (listed := listed_in(lefts)):
            terms = _for_each(reader, listed, op, right, is_assumed)
        elif is_assumed and op in EQUALITIES and (total := sum_of_columns(reader, chain, at)) is not None:
            terms = (total,)
        else:
            own = (left for left in lefts if not is_dots(left))
            terms = tuple(term for left in own for term in _related(reader, left, op, right, chain.tails, is_assumed))
    except BadInput as error:
        return Link(problem=error.problem)
    except RecursionError:
        return Link(problem="it is nested too deep")
    if any(each.depth > MAX_DEPTH for each in terms):
        return Link(problem="it is nested too deep")
    has_sizes = any(each.op in ("Abs", "norm", "inner") or names_sizes(each) for each in subterms(*terms))
    complex = _real_readings(terms) if vocabulary.declared.is_complex and has_sizes else []
    return Link(
        terms,
        tuple(dict.fromkeys(filter(None, [*reader.doubts, chain.doubt, *complex, *_shape_doubts(terms, vocabulary)]))),
        is_hedged=reader.is_hedged,
        laws=tuple(reader.laws),
        members=tuple(reader.members),
    )


def _real_readings(terms: tuple[Term, ...]) -> list[str]:
    """A real witness is a complex one too, unless it gives a value to the imaginary unit or to a conjugate."""
    factors = {e.name for each in subterms(*terms) if each.op == "*" for e in each.parts if isinstance(e, Name)}
    names = frozenset[str]().union(*(each.free for each in terms))
    is_imaginary = not factors.isdisjoint("ij") or any(each.endswith(("_bar", "_star")) for each in names)
    return [f"{REAL}, also where they are spelled like complex ones" if is_imaginary else REAL]


def _across_dots(chain: Chain, at: int) -> tuple[Row, str, Row] | None:
    """Both links of a <= ... <= b say that a <= b. With a strict sign they need not, as there may be no step."""
    sides, first = chain.sides_of(range(at, at + 1)), at - is_dots(chain.sides[at])
    orders = set(chain.ops[first : first + 2]) - {"=="}
    if list(map(is_dots, sides)) != [False, True, False] or orders not in (set(), {"<="}, {">="}) or chain.subjects:
        return None
    return sides[0], min(orders, default="=="), sides[2]


def _related(reader: Elaboration, left: Row, op: str, right: Row, tails: list[Row], is_assumed: bool) -> list[Term]:
    if tails and op == "==":
        return _in_list(reader, left, [right, *tails])
    if op == "in":
        return _in_set(reader, left, right, is_assumed)
    if op not in (*ORDERS, *EQUALITIES, *DEFINITE, "!=") or tails:
        raise BadInput(f"the relation {op} is outside the language")
    if any(each.text == "infinity" for each in (*left, *right)):
        raise BadInput("infinity is outside the language")
    trees = [reader.vocabulary.tree(each) for each in (left, right)]
    if reader.sign is None and _count_of_signs((*left, *right)):
        return _with_either_sign(reader, trees, op, is_assumed)
    shapes, op = set(map(reader.shape, trees)), "==" if op in EQUALITIES else op
    if op in DEFINITE or (op == "==" and reader.has_matrices and shapes - {None} == {MATRIX}):
        return [_between_matrices(reader, op, trees)]
    if op == "==" and is_assumed and (pointwise := _sum_of_functions(reader, *trees)):
        return pointwise
    if op in ("<=", ">=") and shapes == {VECTOR} and _has_an_accumulator(reader, (*left, *right)):
        return [Apply(op, *(reader.read(each, VECTOR) for each in trees))]
    if op in ORDERS and NUMBER not in shapes and shapes != {None}:
        raise BadInput("it orders vectors or matrices")
    if op in ORDERS or shapes <= {NUMBER, None}:
        return [_naming(reader, Apply(op, *(reader.read(each, NUMBER) for each in trees)), is_assumed)]
    if NUMBER in shapes and any(each.kind in ("norm", "Abs", "inner", "apply") for each in trees):
        return [Apply(op, *(reader.read(each, NUMBER) for each in trees))]
    if VECTOR in shapes:
        return [_naming(reader, Apply(op, *(reader.read(each, VECTOR) for each in trees)), is_assumed)]
    if op != "==" or MATRIX not in shapes:
        raise BadInput("it compares matrices")
    vector = reader.vocabulary.term(ANY_VECTOR, "any_vector", Meaning(ANY_VECTOR), (), Type.VECTOR)
    return [Apply(op, *(reader.applied(each, vector) for each in trees))]


def _for_each(reader: Elaboration, listed: Listed, op: str, right: Row, is_assumed: bool) -> tuple[Term, ...]:
    """A list of n terms in a hypothesis is not empty. That of the rounds so far may be, as an induction starts."""
    first, last, index = reader.number(listed.first), reader.number(listed.last), reader.fresh("i")
    reader.bound = {ANY_INDEX: index}
    terms = [Over("ForAll", index.name, e, first, last) for e in _related(reader, (listed.term,), op, right, [], False)]
    is_a_count = len(listed.last) == 1 and listed.last[0].text not in ("i", "j", "k", "s", "t")
    return (*terms, last >= first) if is_assumed and is_a_count else tuple(terms)


def _has_an_accumulator(reader: Elaboration, row: Row) -> bool:
    """Then an order is one in each coordinate."""
    return any(letter_of(each) in reader.vocabulary.declared.accumulators for each in letters_in(row))


def _count_of_signs(row: Row) -> int:
    return sum(each.kind == "SIGN" and each.text in ("pm", "mp") for each in walk(row))


def _with_either_sign(reader: Elaboration, trees: list[Tree], op: str, is_assumed: bool) -> list[Term]:
    """Before a vector or a function's value, it adds and subtracts. Else both sides have it, and it has both signs."""
    (left, right), signed = (
        (each.row for each in trees),
        [[e for e in each.walk() if e.kind == "either"] for each in trees],
    )
    terms = [*signed[0], *signed[1]]
    addends = [part for side in trees for each in side.walk() if each.kind == "add" for part in each.parts[1:]]
    is_added = all(
        each in addends and (reader.shape(each) == VECTOR or any(e.kind in _OF_POINTS for e in each.walk()))
        for each in terms
    )
    if is_assumed or op == "!=" or len(terms) != _count_of_signs((*left, *right)) or not (is_added or all(signed)):
        raise BadInput("a plus-or-minus sign is outside the language")
    reader.doubts += ["a term with ± is added and subtracted"] if is_added else []
    reader.is_hedged |= not is_added  # the signs need not go together
    found = []
    for reader.sign in (0,) if is_added else (1, -1):
        found += _related(reader, left, op, right, [], is_assumed)
    reader.sign = None
    return found


def _naming(reader: Elaboration, relation: Term, is_assumed: bool) -> Term:
    if is_assumed and relation.op == "==" and relation.parts[1] in reader.optima:
        reader.name_optimum(relation.parts[1], relation.parts[0])
        reader.laws = [] if relation.parts[0] in reader.optima else reader.laws  # it only says what prox means
    return relation


def _between_matrices(reader: Elaboration, op: str, trees: list[Tree]) -> Term:
    if set(map(reader.shape, trees)) - {None} != {MATRIX}:
        raise BadInput("it puts what are not matrices in the semidefinite order")
    left, right = (reader.read(each, MATRIX) for each in trees)
    if not (left - right).type.is_array:
        raise BadInput("it compares no matrices")
    low, high = (left, right) if "<" in op else (right, left)
    return Apply(op, left, right) if len(op) == 2 else Apply("pd", high if low == ZERO else high - low)


def _shape_doubts(terms: tuple[Term, ...], vocabulary: Vocabulary) -> list[str]:
    """All arrays are read in one dimension. Padding with zeros would change only what needs a square."""
    parts = list(subterms(*terms))
    if not any(each.op in _OF_SQUARES for each in parts):
        return []
    matrices = (each for each in parts if isinstance(each, Name | Call) and each.type == Type.MATRIX)
    is_unsure = any(not vocabulary.meanings[each.name].is_symmetric for each in matrices)
    has_one_size = len(vocabulary.usage.sizes) < 2
    return [] if has_one_size and not is_unsure else [SQUARE]


def _sum_of_functions(reader: Elaboration, left: Tree, right: Tree) -> list[Term]:
    """F = f + g says that F(x) = f(x) + g(x) at any point."""
    functions, vocabulary = [left, *right.parts], reader.vocabulary
    if right.kind != "add" or letter(left.head) not in vocabulary.usage.called:
        return []
    if any(each.head.sup for each in functions):  # F^* is a value
        return []
    if not all(each.kind == "symbol" and letter(each.head) in vocabulary.paper_usage.called for each in functions):
        return []
    is_vector = vocabulary.shapes.known.get(vocabulary.shapes.slot(left, 0)) == VECTOR
    point = vocabulary.term(ANY_POINT, "point", Meaning(ANY_POINT), (), Type.VECTOR if is_vector else Type.REAL)
    whole, *addends = (reader.call(each.head, [point], NUMBER) for each in functions)
    return [Apply("==", whole, Apply("+", *addends))]


def _in_list(reader: Elaboration, member: Row, listed: list[Row]) -> list[Term]:
    """Of 1, 2, ..., T."""
    if not any(map(is_dots, listed[1:])) or not all(listed):
        raise BadInput("a list of values is outside the language")
    value = reader.number(member)
    if not is_dots(listed[1]) and constant(reader.number(listed[1]) - reader.number(listed[0])) != 1:
        raise BadInput("a list that does not go up by 1 is outside the language")
    return [value >= reader.number(listed[0]), *([] if is_dots(listed[-1]) else [value <= reader.number(listed[-1])])]


def _in_set(reader: Elaboration, member: Row, row: Row, is_assumed: bool) -> list[Term]:
    """A hypothesis may say less than the paper does, and an assertion may not."""
    atom = row[0] if len(row) == 1 else None
    is_number = reader.shape(reader.vocabulary.tree(member)) == NUMBER
    if (inequality := reader.subgradient(member, row)) is not None:
        return [inequality]
    if is_assumed and size_of_set(row) and (terms := of_entries(member, row, reader.vocabulary, reader.place)):
        return terms
    if is_assumed and (shape := reader.shape(point := reader.vocabulary.tree(member))) in (NUMBER, VECTOR):
        if shape == VECTOR and (name := set_name(row)):
            reader.members.append(Member(reader.read(point, VECTOR), name))
            return []
        if (best := reader.vocabulary.tree(row)).kind == "argmin" and (
            found := reader.read(best, shape)
        ) in reader.optima:
            reader.name_optimum(found, reader.read(point, shape))
            return []
    if atom and atom.kind == "SET" and is_assumed:
        sign = re.fullmatch(r"[RNZ](?:[_^](\+\+?|>=?0))?", atom.text)
        if not (sign and is_number and (sign[1] or atom.text == "N")):
            return []
        return [reader.number(member) > ZERO if sign[1] in ("++", ">0") else reader.number(member) >= ZERO]
    ends = split(atom.inside, "COMMA") if atom and atom.bracket and atom.is_bare and is_number else []
    if atom and len(ends) == 2 and set(atom.bracket) <= set("([") and all(ends):
        value, signs = (
            reader.number(member),
            ["<" if each == "(" else "<=" for each in (atom.bracket[0], atom.bracket[-1])],
        )
        bounds = [(signs[0], ends[0], True), (signs[1], ends[1], False)]
        return [
            Apply(sign, *((reader.number(end), value) if is_low else (value, reader.number(end))))
            for sign, end, is_low in bounds
            if not spelled(end).endswith("infinity")
        ]
    if atom and is_assumed and len(ends) == 1 and atom.bracket == "[" and not has_kind(ends[0], "COLON"):
        return [reader.number(member) >= ONE, reader.number(member) <= reader.number(ends[0])]
    if atom and is_assumed and atom.bracket in ("{", "[") and len(ends) > 2:
        return _in_list(reader, member, ends)
    raise BadInput("sets are outside the language")
