"""Once a step has its premises, x_i becomes a coordinate of x, and d the dimension."""

from __future__ import annotations

from collections.abc import Sequence

from ..claims.premises import DIMENSION, ONE_SIZE, Premise, names_in
from ..core.shapes import names_sizes
from ..core.terms import Apply, Call, Name, Term
from ..core.traverse import rewrite, subterms
from .notation.vocabulary import Vocabulary


def with_coordinates(terms: Sequence[Term], vocabulary: Vocabulary) -> list[Term]:
    """Where the vector itself does not occur, its coordinates stay an unknown sequence, which is easier.

    The first term is the goal. If it needs no sizes, and its arrays may have others, then it keeps its own letter d.
    """
    names = frozenset[str]().union(*(each.free for each in terms))

    def coordinate(term: Term) -> Term | None:
        vector = vocabulary.coordinates.get(term.name) if isinstance(term, Call) else None
        if vector is None or vector.name not in names:
            return None
        *indices, place = (rewrite(each, coordinate) for each in term.parts[1:])
        fits = len(indices) == (len(vector.type.signature.parameters) if vector.type.signature else 0)
        return Apply("at", vector(*indices) if indices else vector, place) if fits else None

    def dimension(term: Term) -> Term | None:
        return DIMENSION if _is_the_size(term, vocabulary) else None

    found = [rewrite(each, coordinate) for each in terms] if vocabulary.coordinates else list(terms)
    if not any(map(names_sizes, found)):
        return found
    goal = rewrite(found[0], dimension)
    is_apart = not names_sizes(goal) and size_doubts(goal, goal, vocabulary)
    return [each if is_apart and not names_sizes(each) else rewrite(each, dimension) for each in found]


def size_equations(terms: Sequence[Term], vocabulary: Vocabulary) -> list[Premise]:
    """That d is the dimension, where some terms have the one and some the other."""
    if all(DIMENSION.name not in each.free for each in terms):
        return []
    own = (each for each in names_in(terms) if _is_the_size(each, vocabulary))
    return [Premise("", Apply("==", each, DIMENSION), (_of_one_size(vocabulary),), is_guessed=True) for each in own]


def _is_the_size(term: Term, vocabulary: Vocabulary) -> bool:
    meaning = vocabulary.meanings[term.name] if isinstance(term, Name) and term.type.is_number else None
    return meaning is not None and meaning.is_bare and meaning.letter == vocabulary.size != ""


def _of_one_size(vocabulary: Vocabulary) -> str:
    return f"{ONE_SIZE} {vocabulary.size}"


def size_doubts(term: Term, goal: Term, vocabulary: Vocabulary) -> list[str]:
    """Where a term names the dimension, its arrays and the goal's must be said to have it, but for gradients."""
    if DIMENSION.name not in term.free or not vocabulary.size:
        return []
    arrays = (each.name for each in subterms(term, goal) if isinstance(each, Name | Call) and each.type.is_array)
    letters = {vocabulary.meanings[each].letter for each in arrays if not each.startswith("grad_")}
    return [] if letters <= vocabulary.members else [_of_one_size(vocabulary)]
