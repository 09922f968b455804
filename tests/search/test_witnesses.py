"""The search for functions, sets and filtrations, on the labelled claims in benchmarks/claims/witnesses.toml."""

import json
import random
from fractions import Fraction
from itertools import islice

import jsonschema
import pytest

from benchmarks.labelled import labelled
from benchmarks.ties import true_claims
from proofcheck.certify.judge import Outcome, judge
from proofcheck.claims.claim import parts_of
from proofcheck.core.points import Interpolant, Rounds
from proofcheck.diagnose.inquiry import GIVEN_UP
from proofcheck.engine.decide import search_for
from proofcheck.meter import SECOND
from proofcheck.read.witness import read_witness
from proofcheck.search.models.designs import Design
from proofcheck.search.models.models import model_for
from proofcheck.search.search import Search
from proofcheck.search.values import PLAIN, at, changed, paths
from proofcheck.syntax.witnesses import to_json
from tests.agreement import replay_status
from tests.helpers import ROOT, command, statement

CLAIMS = {each.id: each for each in labelled("witnesses")}
SCHEMA = json.loads((ROOT / "docs" / "results.schema.json").read_text("utf-8"))
_QUICK = ("mirror-step", "step-size-sees-its-noise")


def cases(truth):
    ids = (id for id, each in CLAIMS.items() if each.truth == truth)
    return [pytest.param(id, marks=[] if id in _QUICK else [pytest.mark.slow]) for id in ids]


def assert_stands(claim, witness, folder):
    stored = json.loads(json.dumps(to_json(witness.point)))
    jsonschema.validate(stored, {"$defs": SCHEMA["$defs"], "$ref": "#/$defs/witness"})
    assert read_witness(stored, claim) == witness.point or judge(claim, read_witness(stored, claim)).counterexample
    assert replay_status(claim, witness, folder) == 0


@pytest.mark.parametrize("id", cases("false"))
def test_a_false_claim_has_a_witness_that_can_be_stored_and_replayed(id, tmp_path):
    search = search_for(claim := CLAIMS[id].statement, 0)
    search.run(3 * SECOND)
    assert search.checks.witnesses
    assert_stands(claim, search.shrunk(0.2)[0], tmp_path)


@pytest.mark.parametrize("id", cases("true"))
def test_a_true_claim_has_an_example_near_which_no_point_breaks_it(id):
    search, rng = search_for(claim := CLAIMS[id].statement, 0), random.Random(0)
    search.run(SECOND, wants_example=True)
    assert not search.is_settled and search.checks.example is not None
    for point in search.samples()[:4]:
        for _ in range(10):
            path = rng.choice(paths(point))
            moved = changed(point, path, rng.choice(PLAIN) if type(at(point, path)) is Fraction else rng.randint(0, 2))
            outcome = judge(claim, moved, steps=100_000).outcome
            assert outcome != Outcome.BREAKS, moved
            point = moved if outcome == Outcome.HOLDS else point


@pytest.mark.parametrize(
    "id",
    ["gradient-descent-tight-rate", "composite-minimiser-is-fixed", "prox-contracts", "subgradients-are-cocoercive"],
)
@pytest.mark.slow
def test_values_and_gradients_alone_make_a_witness(id, tmp_path):
    model = model_for(claim := CLAIMS[id].statement, Design(1, 0, False, is_interpolated=True))
    search = Search(model.statement, 0)
    search.run(3 * SECOND)
    witness = judge(claim, model.lifted(search.shrunk()[0].point)).counterexample
    assert any(isinstance(each, Interpolant) for each in witness.point.values())
    assert_stands(claim, witness, tmp_path)


@pytest.mark.slow
def test_twelve_rounds_are_a_table_of_two_rows():
    search = search_for(CLAIMS["twelve-signs"].statement, 0)
    search.run(SECOND)
    assert search.shrunk()[0].point["X"] == Rounds((Fraction(1, 2),) * 2, (1, -1), 12)


@pytest.mark.slow
def test_no_tie_is_called_false():
    for seed, claim in enumerate(islice(true_claims(1), 46)):
        search = search_for(parts_of(claim)[0].statement, seed)
        search.run(SECOND / 10)
        assert not search.is_settled, claim


@pytest.mark.slow
def test_each_kind_of_witness_is_explained_and_reported(tmp_path):
    ids = ["sampled-step-descends", "half-the-diameter", "maps-are-affine", "step-size-sees-its-noise"]
    tables = (ROOT / "benchmarks" / "claims" / "witnesses.toml").read_text("utf-8").split("\n\n")
    chosen = (each.partition("truth =")[0] for each in tables if any(f'"{id}"' in each for id in ids))
    (tmp_path / "claims.toml").write_text("\n".join(chosen))
    run = command("check", "claims.toml", "--report=out", "--json=-", "--jobs=1", cwd=tmp_path)
    results = json.loads(run.stdout)
    jsonschema.validate(results, SCHEMA)
    assert [each["verdict"] for each in results["claims"]] == ["refuted"] * len(ids)
    assert not any(GIVEN_UP in note for each in results["claims"] for note in each["explanation"]["notes"])
    assert len(list((tmp_path / "out").rglob("replay-*.py"))) == len(ids)


@pytest.mark.slow
def test_a_boundary_that_a_walk_crosses_too_often_only_after_nine_rounds():
    show = "P(Exists(Sum(X[s], (s, 1, t)) > sqrt(2*t*log(1/delta)), (t, 1, T))) <= delta"
    assume = ["T >= 1", "0 < delta < 1", "martingale_difference(X)", "ForAll(Abs(X[t]) <= 1, (t, 1, T))"]
    search = search_for(statement(show, assume, "T:int X:random_real[T]"), seed=0)
    search.run(3 * SECOND)
    assert search.checks.witnesses[0].point["T"] >= 9
