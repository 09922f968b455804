from fractions import Fraction

import pytest

from benchmarks import choices
from benchmarks.labelled import labelled
from proofcheck.certify.judge import Outcome, judge
from proofcheck.meter import SECOND, Meter
from proofcheck.search.hypothesis_driver import run_on_lists
from proofcheck.search.pieces import CHOICES, Kind, length_of, outline_of, weights
from proofcheck.search.search import Search
from tests.helpers import statement

CLAIMS = {each.id: each for each in labelled("shapes")}
BOUNDED = "ForAll(Abs(g[s]) <= 1, (s, 1, T))"


@pytest.mark.parametrize("id", [id for id, each in CLAIMS.items() if each.witness])
def test_the_labels_are_certified(id):
    point = {
        name: tuple(Fraction(x) for times, *terms in value for x in terms * times)
        if isinstance(value, list)
        else Fraction(value)
        for name, value in CLAIMS[id].witness.items()
    }
    assert judge(CLAIMS[id].statement, {**point, "T": len(point["g"])}).outcome == Outcome.BREAKS


@pytest.mark.parametrize(
    ("pieces", "levels", "terms"),
    [
        ([(Kind.SPIKE,)], [7, 1], [7, 1, 1, 1]),
        ([(Kind.RUN, 0), (Kind.SPIKE,), (Kind.RUN, 2)], [1, 7, 2], [1, 1, 7, 2, 2, 2, 2]),
        ([(Kind.WAVE, 1, 0)], [1, 2], [1, 1, 2, 2, 1]),
        ([(Kind.PULSES, 1, 0)], [7, 0], [7, 0, 0, 7, 0]),
        ([(Kind.RAMP, 0)], [0, 4], [0, 1, 2, 3, 4]),
    ],
)
def test_the_terms_of_a_shape(pieces, levels, terms):
    assert (weights(outline_of(pieces, len(terms))) @ levels).tolist() == terms


def test_any_pieces_fill_any_length():
    def fills(pieces):
        for length in (1, 2, 3, 5, 31, 96):
            outline = outline_of(pieces, length)
            assert length_of(outline) == length and weights(outline).sum(axis=1) == pytest.approx(1)
        return 0.0

    run_on_lists(fills, CHOICES, 4, 60, 0, Meter())


@pytest.mark.parametrize(
    ("hypothesis", "applies"), [(BOUNDED, True), ("T <= 8", False), ("Sum(g[s], (s, 1, T)) == 1", False)]
)
def test_shapes_need_a_long_and_free_sequence(hypothesis, applies):
    claim = statement("g[1] <= 5", ["T >= 1", hypothesis], "T:int g:real[T]")
    assert Search(claim, 0)._shapes.applies == applies


@pytest.mark.parametrize(
    "declare", ["g:vector[T]", "g:vector[T] h:real[T-1]", "g:vector[T] h:real[3]", "g:vector[2*T] h:int[T]"]
)
def test_shapes_of_other_sequences(declare):
    show = "Sum(norm(g[t] - g[t-1]), (t, 2, T)) <= 80" + (" + Min(1, h[1]**2)" if "h" in declare else "")
    claim = statement(show, ["T >= 2", "ForAll(norm(g[s]) <= 1, (s, 1, T))"], f"T:int {declare}")
    assert choices.by_shapes_alone(claim, 0)


def test_one_seed_gives_one_witness():
    def witness():
        search = Search(CLAIMS["windup"].statement, 0)
        search.run(SECOND)
        return search.shrunk()[0].point, search.meter.spent

    first = witness()
    assert first == witness() and first[0]["T"] <= 60  # with no shapes it has over 100 terms


@pytest.mark.slow
def test_the_detection_rate_on_claims_that_need_a_shape():
    plain = [each for each in CLAIMS.values() if each.statement.is_plain]
    missed = [each.id for each in plain if choices.by_the_search(each.statement, 0) is None]
    assert len(missed) <= 2, missed


def test_the_random_peer_finds_a_shape():
    with choices.at_random():
        assert choices.by_shapes_alone(CLAIMS["windup"].statement, 0)
