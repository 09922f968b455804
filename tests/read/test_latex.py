import random
import re
from contextlib import suppress

import pytest

from benchmarks.latex import DISPLAYS, outcome
from proofcheck import BadInput, Chain, Claim, Eq, check, defined, integers, read_claim, read_formula, reals, vectors
from proofcheck.claims.claim import parts_of
from proofcheck.read.formula import Parser
from proofcheck.read.latex.formula import LatexParser
from proofcheck.read.latex.vocabulary import Vocabulary
from proofcheck.syntax.latex import latex
from tests.formulas import Formulas
from tests.helpers import ROOT, command, statement

DECLARE = "T:int n:int a:real[T] b:real[T] u:vector v:vector g:vector[T] v_hat:vector[T] F:function X:random_real"
DEFINE = ["f(z) = z + 1"]


def rows(name):
    """Each line is LaTeX, two spaces or more, and what is expected."""
    lines = (ROOT / "tests" / "latex" / name).read_text("utf-8").splitlines()
    return [tuple(re.split(r"  +", each, maxsplit=1)) for each in lines if each and not each.startswith("#")]


def hypothesis(formula):
    return statement("0 < 1", [formula], DECLARE, DEFINE).hypotheses[0]


def as_condition(formula):
    return formula if re.search(r"[<>]|[=!]=|drawn|smooth", formula) else None


@pytest.mark.parametrize("typed, plain", rows("read.txt"))
def test_what_authors_type_is_read(typed, plain):
    if not as_condition(plain):
        typed, plain = f"{typed} = 0", f"{plain} == 0"
    assert str(hypothesis(f"${typed}$")) == str(hypothesis(plain))


@pytest.mark.parametrize("typed, message", rows("refused.txt"))
def test_what_is_ambiguous_or_unknown_is_refused_with_its_place(typed, message):
    with pytest.raises(BadInput, match=re.escape(message)) as caught:
        statement(f"${typed}$", [], DECLARE, DEFINE)
    assert caught.value.place.formula == f"${typed}$"


@pytest.mark.parametrize("seed", range(4))
def test_random_formulas_are_read_back_from_their_latex_unchanged(seed):
    formulas = Formulas(random.Random(seed))
    known = Vocabulary(*map(frozenset, ("xynTauggrmf", "agrm", "f", "ugm", "nT")))
    for _ in range(250):
        for term in (Parser(formulas.real(4)).term(), Parser(formulas.condition(3, [])).term()):
            assert LatexParser(f"${latex(term)}$", known).term() == term, latex(term)


def test_definitions_decide_what_is_a_sequence_a_function_and_a_vector():
    typed = [
        r"$m_0 = \mathbf{0}$",
        r"$m_{t+1} := \beta m_t + g_{t+1}$",
        "$h(z) = z^2$",
        "$c_1 = m_T^T m_T$",
        "$L_x = 2x$",
    ]
    plain = ["m[0] = 0", "m[t+1] = beta*m[t] + g[t+1]", "h(z) = z**2", "c_1 = inner(m[T], m[T])", "L_x = 2*x"]
    found = statement(r"$h(c_1) \le L_x(1 + m_1 \cdot u)$", [], DECLARE, typed)
    assert found.meaning == statement("h(c_1) <= L_x*(1 + inner(m[1], u))", [], DECLARE, plain).meaning
    with pytest.raises(BadInput, match="ambiguous"):
        statement("$m_T > 0$", [], "T:int", ["$m_t = w_t$"])


def test_a_declared_name_is_the_claims_own():
    assert str(statement("$e^x > E(x) + lr$", [], "e:real E:real lr:real").goal) == "e**x > E*x + lr"
    assert str(statement(r"$\hat\beta_1 > \gamma$", [], "beta_1_hat:real γ:real").goal) == "beta_1_hat > γ"


@pytest.mark.parametrize(
    "typed",
    [
        r"\log(1+x) \le x \quad \forall x > -1",
        r"\forall x > -1: \log(1+x) \le x",
        r"\log(1+x) \le x \text{ if $x > -1$.}",
    ],
)
def test_a_condition_in_passing_is_a_hypothesis(typed):
    assert statement(f"${typed}$").meaning == statement("log(1+x) <= x", ["x > -1"]).meaning


def test_a_chain_keeps_its_reasons():
    typed = r"""$\begin{aligned} x &\overset{(a)}{\le} |x| \label{first} \\
                  &< |x| \\ &\quad + 1 && \text{(since $1 > 0$)}. \end{aligned}$"""
    _, *steps = parts_of(read_claim(typed))
    assert [(str(each.statement.goal), each.by) for each in steps] == [
        ("x <= Abs(x)", "(a); first"),
        ("Abs(x) < Abs(x) + 1", "(since 1 > 0)"),
    ]


def test_a_lemma_module_takes_latex():
    T, x, m = integers("T"), reals("x"), defined("m")
    g = vectors("g", length=T)
    rule = Eq(m[T], 2 * g[T])
    side = read_formula(r"$m_1^T g_1$", rule)
    claim = Claim("c", define=rule, assume=T >= 1, show=Chain(side).ge(read_formula("$-x^2$", x)))
    assert str(side) == "inner(m[1], g[1])" and check(claim)["c"].verdict == "proved"


def test_the_output_shows_how_each_formula_was_read(tmp_path):
    done = command("try", r"$\eta(1-x) \le 1$", "--assume", r"$\eta \in (0, 1]$", "--json", "-", cwd=tmp_path)
    assert r"$\eta \in (0, 1]$ as 0 < eta and eta <= 1" in done.stderr
    assert '"plain": "eta*(1 - x) <= 1"' in done.stdout and done.returncode == 1


def test_a_lost_backslash_is_named():
    with pytest.raises(BadInput, match="single quotes"):
        read_claim("$\beta > 0$")


def mangled(rng, formulas):
    pieces = re.findall(r"\\[a-zA-Z]+|\\.|.", rng.choice(formulas))
    for _ in range(rng.randint(1, 3)):
        at, others = rng.randrange(len(pieces) + 1), re.findall(r"\\[a-zA-Z]+ ?|\\.|.", rng.choice(formulas))
        start = rng.randrange(len(others))
        pieces[at : at + rng.choice([0, 0, 1, 3])] = others[start : start + rng.choice([0, 1, 1, 2, 6])]
    return "".join(pieces)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_mangled_latex_gives_a_claim_or_bad_input(seed):
    rng, formulas, read = random.Random(seed), [typed for typed, _ in (*rows("read.txt"), *rows("refused.txt"))], 0
    for _ in range(1500):
        typed = f"${mangled(rng, formulas)}$"
        for place in ({"show": typed}, {"show": "1 > 0", "assume": [typed]}, {"show": "1 > 0", "define": [typed]}):
            with suppress(BadInput):
                read += statement(declare=DECLARE, **place) is not None
    assert read > 100


def test_no_display_of_the_two_papers_is_misread():
    outcomes = {id: outcome(each) for id, each in DISPLAYS.items()}
    assert "misread" not in outcomes.values()
    assert [id for id, each in DISPLAYS.items() if "reading" in each and outcomes[id] != "read"] == ["b7"]
