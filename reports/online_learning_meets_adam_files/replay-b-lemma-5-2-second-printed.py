"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""

import sys

from mpmath import inf, matrix, mp, mpf, norm, nstr

DIGITS = 151
mp.dps = 3 * DIGITS
now = [0]
pending = []


def sign(sides):
    """Of left - right. A gap that changes when the digits are doubled is a rounding error, and counts as a tie."""
    gaps = []
    for digits in (DIGITS, 2 * DIGITS):
        with mp.workdps(digits):
            left, right = sides()
            gaps.append(mpf(1) * left - mpf(1) * right)
    rough, fine = gaps
    if norm(rough - fine, inf) >= norm(fine, inf) / 1000:
        return 0
    return 1 if isinstance(fine, matrix) or fine > 0 else -1


def remembered(function):
    """Where a recurrence runs deeper than Python allows, it is taken up again at its deepest term."""
    known = {}

    def value(*index):
        state = (mp.dps, now[0])

        def compute():
            mp.dps, now[0] = state
            known[state, index] = function(*index)
            pending.pop()
        if (state, index) not in known:
            pending.append(compute)
            if len(pending) > 1:
                compute()
            while (state, index) not in known:
                depth = len(pending)
                try:
                    pending[-1]()
                except RecursionError:
                    if len(pending) == depth:
                        raise
        return known[state, index]
    return value


# The witness
T = mpf(2)

@remembered
def beta():
    return 1 - 1 / T

hypotheses = [
    sign(lambda: (T, 2)) >= 0,
]
holds = sign(lambda: (beta(), mpf("1/2"))) > 0
print('B/lemma-5.2/second[printed]')
print("left side:", nstr(beta(), 30))
print("right side:", nstr(mpf("1/2"), 30))
print("The hypotheses hold:", all(hypotheses))
print("The claim holds:", holds)
sys.exit(0 if all(hypotheses) and not holds else 1)
