"""The work on a family of points is counted by what it takes."""

from proofcheck import read_claim
from proofcheck.claims.claim import parts_of
from proofcheck.engine.decide import search_for
from proofcheck.meter import SECOND


def families_tried(show):
    claim = read_claim(show, assume=["0 < x < y", "z > 0"], constants=[])
    search = search_for(parts_of(claim)[0].statement, 0)
    search.run(0.2 * SECOND)
    assert not search.is_settled
    return search._tried


def test_fewer_families_are_tried_where_each_has_long_expansions():
    nested = families_tried("x*sqrt(1 + 2/(1 - (1 - x**2/(y + z)**2))) <= O(y + z)")
    assert 0 < nested < families_tried("x <= O(y + z)") / 2
