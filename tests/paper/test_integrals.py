"""Integrals along a segment, and line searches."""

import pytest

from tests.paper.papers import findings, lemma, steps, write

SLOPE = r"\nabla f(x + t(y - x))"
CHANGE = rf"{SLOPE} - \nabla f(x)"
TAYLOR = r"f(y) - f(x) - \langle \nabla f(x), y - x \rangle"
SEGMENT = r"\[ f(x + v) = f(x) + \int_0^1 \langle \nabla f(x + s v), v \rangle \, ds \]"
SMOOTH = "Let $f$ be $L$-smooth."


def last(folder, formula, words="", before=""):
    body = r"Here $\|x - y\|$ is small. " + lemma(words, rf"We have {before} \[ {formula} . \]")
    return list(findings(write(folder, body)).values())[-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "formula",
    [
        rf"f(y) = f(x) + \int_0^1 \langle {SLOPE}, y - x \rangle \, dt",
        r"f(x) = f(y) + \int_0^1 \nabla f(tx + (1 - t) y)^\top (x - y) \, \mathrm{d}t",
        rf"{TAYLOR} = \int_0^1 \langle {CHANGE}, y - x \rangle \, dt",
        rf"|{TAYLOR}| \le \int_0^1 \|{CHANGE}\| \|y - x\| \, dt",
        rf"\int_0^1 \|{CHANGE}\| \|y - x\| \, dt \le \int_0^1 L t \|y - x\|^2 \, dt",
        rf"\int_0^1 \|{CHANGE}\| \|y - x\| \, dt \le \frac{{L}}{{2}} \|y - x\|^2",
        r"\nabla f(y) - \nabla f(x) = \int_0^1 \nabla^2 f(x + t(y - x)) (y - x) \, dt",
        r"\left(\int_0^1 u(t) \, dt\right)^2 \le \int_0^1 u(t)^2 \, dt",
    ],
)
def test_the_steps_of_the_descent_lemma_are_proved(tmp_path, formula):
    assert last(tmp_path, formula, SMOOTH).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (rf"f(y) = f(x) - \int_0^1 \langle {SLOPE}, y - x \rangle \, dt", "suspect"),
        (r"\int_0^1 L t \|v\|^2 \, dt = L \|v\|^2", "suspect"),
        (r"\int_0^1 (1 - t) t L \|v\|^3 \, dt = \frac{L}{6} \|v\|^3", "proved"),
        (r"\int_0^1 (1 - t) t L \|v\|^3 \, dt = \frac{L}{3} \|v\|^3", "suspect"),
        (
            r"\int_0^1 t^3 L \|v\|^3 \, dt \le \frac{L}{4} \|v\|^3",
            "unsupported",
        ),  # true, by a moment that is no premise
    ],
)
def test_a_slip_is_flagged_only_where_the_moments_are_premises(tmp_path, formula, verdict):
    assert last(tmp_path, formula, "Let $L > 0$.", SEGMENT).verdict == verdict


@pytest.mark.parametrize(
    ("formula", "need"),
    [
        (r"\int_0^1 u^2 \, dt = \left(\int_0^1 u \, dt\right)^2", "u does not depend on t"),
        (r"\phi(1) - \phi(0) = \int_0^1 \phi'(t) \, dt", "phi_prime is the derivative of phi"),
    ],
)
def test_what_the_notation_leaves_open_is_a_need(tmp_path, formula, need):
    assert last(tmp_path, formula).needs == (need,)


@pytest.mark.parametrize(
    "integral",
    [r"\int_0^1 t \, dF(t)", r"\int_0^1 t \, d\mu(t)", r"\int_0^2 t \, dt", r"\int_0^1 \int_0^1 s t \, ds \, dt"],
)
def test_other_integrals_stay_opaque(tmp_path, integral):
    [step] = steps(write(tmp_path, lemma("", rf"We have \[ {integral} = a . \]"))).values()
    assert "Sum" not in str(step.deduction.goal)


@pytest.mark.parametrize(("end", "verdict"), [(1, "proved"), (2, "unsupported")])
def test_a_least_value_on_an_interval_bounds_those_within_it(tmp_path, end, verdict):
    formula = r"\min_{\eta \in [0, 1]} f(x + \eta y) \le f(x + \gamma y)"
    assert last(tmp_path, formula, rf"Let $\gamma \in [0, {end}]$.").verdict == verdict


@pytest.mark.parametrize("sign", ["=", r"\in"])
def test_an_exact_line_search_does_no_worse_than_a_fixed_step(tmp_path, sign):
    words = rf"Let $L > 0$. Let $\eta_t {sign} \arg\min_{{\eta > 0}} f(x_t - \eta \nabla f(x_t))$."
    formula = r"f(x_t - \eta_t \nabla f(x_t)) \le f(x_t - \frac1L \nabla f(x_t))"
    assert last(tmp_path, formula, words).verdict == "proved"
