"""The prover alone, with no search to stop it, on citations over a range and on folded sequences."""

import pytest

from proofcheck import BadInput, read_claim
from proofcheck.claims.claim import parts_of
from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request

DECLARE = {"T": "int", "n": "int", "a": "real[T]", "xi": "random real[T]", "Y": "random real"}


def proof_of(show, assume=(), define=(), hints=(), lemma=None):
    (step,) = parts_of(read_claim(show, assume=assume, define=define, hints=hints, declare=DECLARE))
    return prove(Request(step.setting, step.hints, {"lemma": lemma} if lemma else {}, work=SECOND / 2))


@pytest.mark.parametrize(("last", "fits"), [("T", True), ("T + 1", False)])
def test_a_lemma_is_cited_only_over_a_range_that_meets_its_hypotheses(last, fits):
    lemma = proof_of("n <= T**2", "1 <= n <= T").proof
    hint = {"cite": "lemma", "where": ["n = s"], "over": ["s", "1", last]}
    answer = proof_of("T <= 3", "T >= 1", hints=[hint], lemma=lemma)
    assert lemma and not answer.proof and (not answer.warnings) == fits


@pytest.mark.parametrize(
    ("where", "fits"), [(["n = 1"], True), (["n = 1", "xi[k] = Y"], False), (["n = 1", "T = 2"], False)]
)
def test_a_lemma_about_a_structure_takes_values_only_for_names_outside_it(where, fits):
    fair = "martingale_difference(xi)"
    lemma = proof_of("E(xi[n]) == 0", [fair, "1 <= n <= T"]).proof
    answer = proof_of("E(Y) == 0", [fair, "T >= 2"], hints=[{"cite": "lemma", "where": where}], lemma=lemma)
    assert lemma and not answer.proof and (not answer.warnings) == fits


def test_a_folded_sequence_keeps_its_sign_and_nothing_else():
    define, hints = ["V[k] = a[k]**2"], [{"folded": ["V"]}]
    assert proof_of("V[T] + 1 > 0", "T >= 1", define, hints).proof
    assert not proof_of("V[T] == a[T]**2", "T >= 1", define, hints).proof


@pytest.mark.parametrize(("rule", "fits"), [("a[k] + 1", True), ("a[k] - 1", False)])
def test_a_lemma_about_a_folded_sequence_fits_only_the_same_definition(rule, fits):
    lemma = proof_of("V[T] > a[T]", "T >= 1", ["V[k] = a[k] + 1"]).proof
    answer = proof_of("V[T] > a[T]", "T >= 1", [f"V[k] = {rule}"], [{"folded": ["V"]}, {"cite": "lemma"}], lemma)
    assert lemma and bool(answer.proof) == fits


def test_folding_does_not_hide_what_a_lemma_needed_to_be_defined():
    define = ["V[k] = log(x) + k"]
    lemma = proof_of("x + 0*V[1] > 0", define=define).proof
    assert (
        lemma and not proof_of("x > 0", [], define, [{"folded": ["V"]}, "V[1] == V[1]", {"cite": "lemma"}], lemma).proof
    )


def test_sums_that_agree_term_by_term_are_equal():
    show = "Sum(a[k]/(sqrt(a[k] + 1) + 1), (k, 1, T)) == Sum(sqrt(a[k] + 1) - {}, (k, 1, T))"
    positive = "ForAll(a[k] >= 0, (k, 1, T))"
    (true,), (false,) = (parts_of(read_claim(show.format(c), assume=positive, declare=DECLARE)) for c in (1, 0))
    assert prove(Request(true.setting, work=3 * SECOND)).proof
    assert not prove(Request(false.setting, work=SECOND / 2)).proof


@pytest.mark.parametrize(
    "hint", [{"folded": ["x"]}, {"folded": 3}, {"cite": "c", "over": ["s"]}, {"cite": "c", "o": 1}]
)
def test_a_malformed_hint_is_refused(hint):
    with pytest.raises(BadInput):
        read_claim("x <= x", hints=[hint])
