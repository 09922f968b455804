"""Requests to the prover that come with hints, citations and folded sequences."""

from dataclasses import replace
from pathlib import Path

from proofcheck.audit.citations import Citations
from proofcheck.audit.deciding import Deciding
from proofcheck.audit.options import Options
from proofcheck.audit.parts import flattened
from proofcheck.audit.pool import local_pool
from proofcheck.audit.records import Records
from proofcheck.audit.subjects import gather
from proofcheck.claims.claim import parts_of
from proofcheck.claims.hints import Citation, Folded
from proofcheck.core.definitions import Definition
from proofcheck.core.terms import ONE, Apply, Name
from proofcheck.core.types import Type
from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request

from .labelled import labelled


def written_requests():
    """Those of claims/hinted.toml, by id, each with the proofs of the claims above it."""
    requests, proofs = {}, {}
    for each in labelled("hinted"):
        (step,) = parts_of(each.claim)
        requests[each.id] = Request(step.setting, step.hints, dict(proofs))
        if proof := prove(replace(requests[each.id], work=SECOND, seconds=30)).proof:
            proofs[each.id] = proof
    return requests


def lemma_requests():
    """Those of the proved steps in lemmas/ that have hints or cite other steps."""
    subjects = gather([Path(__file__).parents[1] / "lemmas"])
    citations = Citations(subjects.catalogue, flattened(subjects.claims))
    with local_pool(None) as pool:
        deciding = Deciding(citations, Records(subjects, ()), Options(), pool)
        deciding.decide(subjects.claims)
    proved = (part for part in flattened(subjects.claims) if deciding.findings[part].proof)
    requests = (citations.request(part, deciding.findings) for part in proved)
    return [each for each in requests if each.hints or each.proofs]


def proofs_of(statement):
    """With nothing folded, and with each defined sequence folded."""
    foldings = dict.fromkeys([(), _folding(statement)])
    proofs = (prove(Request(statement, hints, work=SECOND, seconds=10)).proof for hints in foldings)
    return [each for each in proofs if each]


def citing(mutant, proof, rng):
    """A request that cites the true claim of which this is a mutant: as it stands, and with one name moved."""
    true = proof.statement
    hints = [*rng.choice([(), _folding(mutant)]), Citation("true")]
    names = [n for n, each in true.variables.items() if each.length is None and each.type != Type.FUNCTION]
    if names:
        name = rng.choice(names)
        hints.append(Citation("true", values={name: Definition(name, (), rng.choice(_values_for(name, true)))}))
    return Request(mutant, (*hints, true.goal), {"true": proof})


def _folding(statement):
    names = frozenset(name for name, each in statement.definitions.items() if each.is_sequence)
    return (Folded(names),) if names else ()


def _values_for(name, statement):
    """Some are of the wrong kind, random, or a mean."""
    own, random = Name(name), [Name(n) for n, v in statement.variables.items() if v.is_random and v.length is None]
    numbers = [] if statement.variables[name].type == Type.VECTOR else [own + 1, own - 1, ONE * 3 / 2]
    return [own / 2, -own, 2 * own, *numbers, *random, *(Apply("E", each) for each in random)]
