"""What authors leave to custom: derivatives, rules from elsewhere, constant step sizes and lighter notation."""

import pytest

from tests.paper.papers import findings, firm, goals, lemma, steps, write

RULE = r"x_{t+1} = x_t - \eta \nabla f(x_t)"
FIRST = r"We have \[ \|x_{t+1} - u\|^2 = \|x_t - \eta \nabla f(x_t) - u\|^2. \]"


def last(tmp_path, proof, words="", before=""):
    return list(findings(write(tmp_path, before + lemma(words, proof))).values())[-1]


def assumption(text):
    return rf"\begin{{assumption}} {text} \end{{assumption}}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("definition", "formula", "verdict"),
    [
        (r"g(t) = f(y + t(x - y))", r"g'(t) = \langle \nabla f(y + t(x - y)), x - y\rangle", "proved"),
        (r"g(t) = f(y + t(x - y))", r"g'(t) = \langle \nabla f(y - t(x - y)), x - y\rangle", "suspect"),
        (r"g(u) = u^3 - 2u", r"g''(u) = 6u", "proved"),
        (r"g(u) = u^3 - 2u", r"g'(u) = 3u^2 + 2", "suspect"),
        (r"g(y) = f(y) - \frac{\mu}{2}\|y - x\|^2", r"\nabla g(z) = \nabla f(z) - \mu (z - x)", "proved"),
        (r"g(y) = f(y) - \langle \nabla f(x), y\rangle", r"\nabla g(x) = 0", "proved"),
        (r"g(y) = f(y) - \frac{\mu}{2}\|y - x\|^2", r"\nabla g(z) = \nabla f(z) + \mu (z - x)", "suspect"),
        (r"g(u) = |u|", r"g'(0) = 0", "unsupported"),
    ],
)
def test_a_defined_function_has_its_derivative(tmp_path, definition, formula, verdict):
    assert last(tmp_path, rf"Let ${definition}$. Differentiating gives \[ {formula}. \]").verdict == verdict


def test_a_prime_is_a_derivative_only_where_the_words_say_so(tmp_path):
    found = last(tmp_path, r"Let $g(u) = u^2$. Then \[ g'(u) = 2u. \]")
    assert found.verdict == "conditional" and found.needs == ("the prime on g is a derivative",)


def test_a_name_that_hides_the_variable_has_no_derivative(tmp_path):
    proof = r"Let $z = u^2$. Let $g(u) = z + u$. Differentiating gives \[ g'(u) = 1. \]"
    assert last(tmp_path, proof).verdict == "unsupported"


@pytest.mark.parametrize(
    "before",
    [
        rf"\begin{{figure}} Repeat: \[ {RULE} \] \caption{{The method}} \end{{figure}}",
        rf"\section{{A}} The method is \[ {RULE}. \] \section{{B}} The update is \[ x_{{t+1}} = x_t - g_t. \]",
    ],
)
def test_a_rule_from_elsewhere_is_only_a_need(tmp_path, before):
    found = last(tmp_path, FIRST, before=before + (r"\section{C}" if "section" in before else ""))
    assert found.verdict == "conditional" and any(RULE in each for each in found.needs)


def test_a_figure_with_a_picture_is_not_read(tmp_path):
    before = rf"\begin{{figure}} \includegraphics{{a}} \[ {RULE} \] \end{{figure}}"
    assert last(tmp_path, FIRST, before=before).verdict == "unsupported"


@pytest.mark.parametrize(
    ("words", "verdict"), [("Take a constant step size.", "conditional"), ("Take any step size.", "unsupported")]
)
def test_a_step_size_loses_its_index_only_if_it_is_constant(tmp_path, words, verdict):
    assert last(tmp_path, r"We have \[ \|\eta_t v\|^2 = \eta^2 \|v\|^2. \]", words).verdict == verdict


def test_a_function_may_stand_without_its_argument(tmp_path):
    found = last(
        tmp_path, r"We have \[ \langle G_a(x), y - z\rangle = \langle G_a, y\rangle - \langle G_a, z\rangle. \]"
    )
    assert found.verdict == "conditional" and "stands for" in found.needs[0]


def test_an_earlier_step_at_another_point_is_a_need(tmp_path):
    found = last(tmp_path, r"We have \[ f(x) - f(z) \le \|x - z\|^2. \] Hence \[ f(x) - f(v) \le \|x - v\|^2. \]")
    assert found.verdict == "conditional" and found.needs == ("L/proof-1 holds for every z",)


@pytest.mark.parametrize(
    ("words", "verdict"), [("By convexity", "conditional"), ("So it is convex, as", "unsupported")]
)
def test_a_reason_may_be_the_whole_step(tmp_path, words, verdict):
    assert last(tmp_path, rf"{words} \[ \langle \nabla f(x), y - x\rangle \le f(y) - f(x). \]").verdict == verdict


@pytest.mark.parametrize(
    ("text", "is_read"),
    [
        (r"\[ \exists G > 0 : \forall x \hookrightarrow \|\nabla f(x)\| \le G \]", True),
        (r"For each $x$, \[ \exists G > 0 : \|\nabla f(x)\| \le G \]", False),
        (r"\[ \forall x \; \exists G > 0 : \|\nabla f(x)\| \le G \]", False),
        (r"\[ \exists x : \|\nabla f(x)\| \le G \]", False),
    ],
)
def test_an_assumption_may_name_a_constant_that_exists(tmp_path, text, is_read):
    paper = write(tmp_path, assumption(text) + lemma("", r"We have \[ \|\nabla f(y)\|^2 \le G^2. \]"))
    assert ("norm(grad_f(y)) <= G" in firm(steps(paper)["L/proof-1"])) == is_read


@pytest.mark.parametrize(
    ("formula", "goal"),
    [
        (r"\overset{n}{\underset{i=1}{\sum}} a_i \ge 0", "Sum(a(i), (i, 1, n)) >= 0"),
        (r"e^{-a b}(u - v) \le 1", "exp(-(a*b))*(u - v) <= 1"),
        (r"\sum_{m=0}^n \binom{n}{m} = 2^n", "Sum(binomial(n, m), (m, 0, n)) == 2**n"),
        (r"\|\mathbf{1}_n\| \ge 1", "norm(ones_n) >= 1"),
        (
            r"\|A (V^{(j)})^\top\|_F \le \|A\|_F \|A V\|_F",
            "frobenius(A @ transpose(V(j))) <= frobenius(A)*frobenius(A @ V_v2)",
        ),
        (r"\mathbf{E}\|x\|^2 \le 1", "E(norm(x)**2) <= 1"),
        (r"\langle u, (v v^T) u\rangle \ge \|v\| \|u\|", "inner(u, inner(v, u)*v) >= norm(v)*norm(u)"),
    ],
)
def test_a_spelling_is_read(tmp_path, formula, goal):
    assert goals(write(tmp_path, lemma("", rf"We have \[ {formula}. \]"))) == [goal]


def test_a_matrix_between_multiples_of_the_identity_is_one_in_every_proof(tmp_path):
    before = assumption(r"We have $\alpha I \preceq D_t \preceq \Gamma I$.")
    paper = write(tmp_path, before + lemma("", r"We have \[ \langle v, D_t v\rangle \ge \alpha \|v\|^2. \]"))
    assert goals(paper) == ["inner(v, D(t) @ v) >= alpha*norm(v)**2"]


def test_that_a_value_is_finite_hides_no_bound(tmp_path):
    paper = write(tmp_path, lemma(r"Let $\inf_x f(x) > -\infty$.", r"We have \[ f(x) \le f(y) + 1. \]"))
    assert not steps(paper)["L/proof-1"].deduction.unread


def test_a_proof_finds_its_result_through_nested_braces(tmp_path):
    proof = r"\begin{proof}[Proof of \hyperref[A]{Lemma~\ref{A}}] We have \[ a \ge 1. \] \end{proof}"
    assert "A/proof-1" in steps(write(tmp_path, lemma("Let $a > 2$.", label="A") + lemma("", label="B") + proof))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "is_settled"),
    [
        (r"2a \cdot \frac{1}{2} + O(1/T) = a + O(1/T)", True),
        (r"2a + O(1/T) = a + O(1/T)", False),
        (r"a + O(1/T) = a + O(1/T^2)", False),
        (r"2a + O(\eta^2) = a + O(\eta^2)", False),
    ],
)
def test_an_order_may_stand_on_both_sides(tmp_path, formula, is_settled):
    assert (last(tmp_path, rf"We have \[ {formula}. \]").verdict in ("proved", "conditional")) == is_settled


@pytest.mark.parametrize(("words", "verdict"), [("We use smoothness.", "conditional"), ("We begin.", "unsupported")])
def test_a_property_that_the_proof_names_elsewhere_is_a_need(tmp_path, words, verdict):
    step = r"f(x - \eta v) \le f(x) - \eta \langle \nabla f(x), v\rangle + \frac{L \eta^2}{2}\|v\|^2"
    assert last(tmp_path, rf"{words} Let $\eta > 0$. It is short. We have \[ {step}. \]").verdict == verdict


@pytest.mark.parametrize(
    ("words", "formula", "verdict"),
    [
        ("Let $g(p) = p q$, where $q = 1 - p$.", "g'(p) = q - p", "unsupported"),
        ("Let $g(p) = p q$, where $q = 1 - p$.", "g(1) = q", "unsupported"),
        ("Let $g(a) = a b$ with $a + b = 1$.", "g'(a) = b", "unsupported"),
        ("Let $z = u^2$ and $w = z + 1$. Let $g(u) = w + u$.", "g'(u) = 1", "unsupported"),
        ("Let $g(u) = u y$. Here $y$ is a function of $u$.", "g'(u) = y", "unsupported"),
        (r"Let $V(t) = t \|x\|^2$, where $\dot x = -x$.", r"V'(t) = \|x\|^2", "unsupported"),
        ("Let $g(u) = u^2$ and define $g'(u) := u^3$.", "g'(1) = 2", "unsupported"),
        ("Let $g(u) = u^2$. Then $g'(u) = 2u$. Now let $g(u) = u^3$.", "g'(u) = 2u", "unsupported"),
        ("Let $g(u) = u^2$ on $[0, 1]$, extended linearly.", "g'(2) = 4", "conditional"),
        (r"For $u \le 1$, let $g(u) = u^2$.", "g(2) = 4", "unsupported"),
        (r"For $u \le 1$, let $g(u) = u^2$.", "g'(2) = 4", "unsupported"),
        (r"For $u \in [0, 1]$, let $g(u) = u^2$.", "g(1) - g'(0) = 1", "proved"),
        ("Let $g(u) = c u^2$, where $c = 1 + L$.", "g'(1) = 2 + 2L", "proved"),
    ],
)
def test_a_formula_may_not_be_all_of_a_function(tmp_path, words, formula, verdict):
    assert last(tmp_path, rf"{words} Differentiating, we have \[ {formula}. \]").verdict == verdict


@pytest.mark.parametrize(
    ("before", "words", "formula"),
    [
        (assumption(r"For every $t$ this holds. \[ \exists C > 0 : a_t \le C. \]"), "", r"a_1 + a_2 \le 2C"),
        (assumption(r"\[ \forall t : a_t > 1 \hookrightarrow b_t > 1. \]"), "", "b_3 > 0"),
        ("", "Let $R > 0$, and let $B_{R+1}$ be a ball.", r"R^2 \ge R"),
    ],
)
def test_a_custom_adds_no_hypothesis(tmp_path, before, words, formula):
    assert last(tmp_path, rf"We have \[ {formula}. \]", words, before).verdict != "proved"


@pytest.mark.parametrize(
    ("words", "proof"),
    [
        (r"Unlike a constant step size, let $\eta_t = \eta/\sqrt{t}$.", r"So \[ \eta_t \|v\|^2 = \eta \|v\|^2. \]"),
        (r"Let $\|x\| \le 1$.", r"We have \[ \|x\|^2 \le 1. \] Hence \[ \|z\|^2 \le 1. \]"),
    ],
)
def test_a_need_does_not_go_against_the_hypotheses(tmp_path, words, proof):
    assert last(tmp_path, proof, words).verdict == "unsupported"


def test_the_size_of_a_premise_that_is_not_used_is_no_need(tmp_path):
    words = r"Let $x \in \mathbb{R}^d$, $0 < a < b$ and $a I \preceq D_t \preceq b I$."
    assert last(tmp_path, r"We have \[ a^2 \le b^2. \]", words).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(("caption", "verdict"), [("Our method", "suspect"), ("A baseline", "unsupported")])
def test_the_figure_of_a_rival_method_accuses_no_step(tmp_path, caption, verdict):
    before = rf"\begin{{figure}} \[ x_{{t+1}} = x_t - \eta g_t \] \caption{{{caption}}} \end{{figure}}"
    proof = r"We have \[ \|x_{t+1} - u\|^2 = \|x_t - u - 2\eta g_t\|^2. \]"
    assert last(tmp_path, proof, before=before).verdict == verdict


@pytest.mark.parametrize(
    "proof",
    [
        r"Let $r(w) = \sum_{i=1}^d r_i(w^i) + \|w\|^2$. Then \[ \nabla r(v) = 2v. \]",
        r"Let $r(w) = \sum_{i=1}^d \|w_i\| + \|w\|^2$. Then \[ r(v) - r(w) = \|v\|^2 - \|w\|^2. \]",
        r"Let $g(p) = p q$. Here $q = 1 - p$. Then \[ g(1) = q. \]",
    ],
)
def test_a_part_of_the_variable_moves_with_it(tmp_path, proof):
    assert last(tmp_path, proof).verdict != "proved"


def test_no_step_is_held_against_the_rule_of_another_method(tmp_path):
    found = last(tmp_path, FIRST.replace(r"- \eta", r"- 2 \eta"), before=rf"Prior work uses \[ {RULE}. \]")
    assert found.verdict == "unsupported"


@pytest.mark.parametrize("text", [r"\forall u \; h(u) > 1", r"\forall u \in \mathbb{R} \ h(u) > 1"])
def test_a_space_ends_a_quantifier(tmp_path, text):
    paper = write(tmp_path, assumption(rf"\[ {text} \]") + lemma("", r"We have \[ h(2)^2 > 1. \]"))
    assert firm(steps(paper)["L/proof-1"]) == ["h(2) > 1"]


def test_a_result_restated_in_russian_is_no_premise_of_its_own_proof(tmp_path):
    words = r"Тогда \[ a \le b. \]"
    again = rf"\begin{{lemma}}[Лемма \ref{{A}}]\label{{B}} {words} \end{{lemma}}"
    paper = write(tmp_path, lemma(words, label="A") + again + r"\begin{proof} Имеем \[ 2a \le 2b. \] \end{proof}")
    assert not steps(paper)["B/proof-1"].deduction.premises


@pytest.mark.parametrize("name", ["Prob", "Pr"])
def test_a_relation_in_the_braces_of_a_probability_is_not_asserted(tmp_path, name):
    preamble = r"\newcommand{\Prob}[2][]{\ifthenelse{\equal{#1}{}}{\Pr[#2]}{\Pr_{#1}[#2]}}"
    paper = write(tmp_path, lemma("", rf"We have \[ \{name}{{X \ge a + b}} \le c. \]"), preamble)
    assert [each.split(" <= ")[-1] for each in goals(paper)] == ["c"]


@pytest.mark.parametrize(
    "body",
    [
        r"\begin{remark} One method has $e_k = 3/k$. Then for another we have $e_k = 3/k^2$. \end{remark}",
        lemma("", r"First we get \[ f(u) \ge f(v) + a. \] In the second part we get \[ f(u) \le f(v) + a. \]"),
    ],
)
def test_another_case_is_no_slip(tmp_path, body):
    assert list(findings(write(tmp_path, body)).values())[-1].verdict == "unsupported"


@pytest.mark.parametrize(
    "event",
    [
        *(r"\Pr_{x}{a > b}", r"\Pr\,{a > b}", r"\Pr{\left|a\right| > b}", r"\mathbf{P}{a > b}", "P{a > b}"),
        *(r"\own[c]{a > b}", r"\own*{a > b}", r"\own^2{a > b}", r"\min{a : a > b}", r"\#{a > b}"),
        r"\Pr\llbracket a > b \rrbracket",
    ],
)
def test_an_event_is_no_link_of_the_chain(tmp_path, event):
    [goal] = goals(write(tmp_path, lemma("", rf"We have \[ {event} \le 1. \]")))
    assert goal.endswith(" <= 1")


@pytest.mark.parametrize("formula", [r"{a \le b}", r"\color{red}{a \le b}", r"a {\le b}", r"a {\le} b"])
def test_other_braces_hide_no_relation(tmp_path, formula):
    assert goals(write(tmp_path, lemma("", rf"We have \[ {formula}. \]"))) == ["a <= b"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "proof",
    [
        r"We have \[ e^{k+1}(x + y) = e^{k+1}(x) + e^{k+1}(y). \]",
        r"We have \[ e^{k,i}(x + y) = e^{k,i}(x - y) + e^{k,i}(2y). \]",
        r"Let $e(x) = x^3$. We have \[ e^{-1}(x + y) = e^{-1}(x) + e^{-1}(y). \]",
        r"We have \[ \mathbf{1}^\top (u - v) \ge 0. \]",
        r"We have \[ \mathbf{1}_n (a - b) \ge 0. \]",
        r"Assume \[ \forall t \ge 2 \; L, \ a_t > 1. \] Then \[ a_2 > 1. \]",
        r"Assume \[ \forall t \ge 2 \; L \; a_t > 1. \] Then \[ L a_2 > 1. \]",
        r"Assume \[ \forall x \; a, b > 0. \] Then \[ x a > 0. \]",
        r"We have \[ n \llbracket a > b \rrbracket = n. \]",
        r"We have \[ 0 \cdot \Pr_x{a > b} + d = 0. \]",
        r"Assume \[ \forall x \; y \ge 0 \colon h(x) > y. \] Then \[ y \ge 0. \]",
    ],
)
def test_a_likelier_reading_proves_nothing_against_the_other(tmp_path, proof):
    assert last(tmp_path, proof).verdict != "proved"


@pytest.mark.parametrize("start", [r"$\exists C > 0: ", "There exists $C > 0$ such that $"])
def test_two_constants_that_exist_are_not_one(tmp_path, start):
    both = assumption(rf"{start} a \le C$.") + assumption(rf"\label{{B}} {start} b \ge C$.")
    step = steps(write(tmp_path, both + lemma(r"Then \[ a \le b. \]")))["L"]
    assert "a <= C" in firm(step)
    assert "b >= C" not in firm(step)
    cited = steps(write(tmp_path, both + lemma(r"Under Assumption~\ref{B}, \[ 2b \ge C. \]")))["L"]
    assert "b >= C" in firm(cited)


def test_two_constants_that_exist_in_one_sentence_are_not_one(tmp_path):
    both = assumption(r"There exists $C > 0$ such that $a \le C$, and there exists $C > 0$ such that $b \ge C$.")
    step = steps(write(tmp_path, both + lemma(r"Then \[ a \le b. \]")))["L"]
    assert "a <= C" in firm(step)
    assert "b >= C" not in firm(step)


def test_a_sum_in_an_operators_braces_may_be_its_argument(tmp_path):
    proof = r"We have \[ \mathbb{E}{\left|a\right| + b} - \mathbb{E}{\left|a\right|} = b. \]"
    assert last(tmp_path, proof).verdict != "proved"


def test_what_a_choice_is_made_to_meet_is_a_premise_in_russian(tmp_path):
    proof = r"Выберем $c$ так, чтобы $c \ge a + 1$. Тогда \[ 2c \ge 2a. \]"
    assert "c >= a + 1" in firm(list(steps(write(tmp_path, lemma("", proof))).values())[-1])


def test_a_point_stays_the_same_within_a_chain(tmp_path):
    proof = r"We have \[ \langle g, x - u \rangle - \langle g, z - u \rangle = \langle g, x - z \rangle \le \|x\|. \]"
    last_link = list(steps(write(tmp_path, lemma("", proof))).values())[-1]
    assert [each.needs for each in last_link.deduction.premises] == [()]


@pytest.mark.parametrize("first", [r"We have $a \le C$ for some $C > 0$", r"There is a $C > 0$ such that $a \le C$"])
def test_a_constant_that_is_said_to_exist_after_its_use_is_a_new_one(tmp_path, first):
    both = assumption(rf"{first}, and $b \ge C$ for some $C > 0$.")
    step = steps(write(tmp_path, both + lemma(r"Then \[ a \le b. \]")))["L"]
    assert "b >= C" not in firm(step)


@pytest.mark.parametrize(
    "formula",
    [
        r"\exp{\left(a\right) b} = b \exp(a)",
        r"\exp{\left(a\right)\left(b\right)} = b \exp(a)",
        r"\mathbb{E}{\left(a\right)\left(b\right)} = b \mathbb{E}(a)",
        r"\exp{\left(a\right)^2} = \exp(2a)",
        r"\log{\left(a^2 + 1\right)/2} = \frac12 \log(a^2 + 1)",
    ],
)
def test_what_follows_brackets_in_an_operators_braces_may_be_in_its_argument(tmp_path, formula):
    assert last(tmp_path, rf"We have \[ {formula}. \]").verdict != "proved"


@pytest.mark.parametrize(
    "words",
    [
        r"Выберем $c$ так, чтобы не выполнялось $c \ge a + 1$.",
        r"Выберем $c$ так, чтобы $c \ge a + 1$ или $c \le 0$.",
        r"Выберем $c$ так, чтобы из $c \ge a + 1$ следовало $b \ge 1$.",
        r"Пусть $a > 0$, и нельзя выбрать $c$ так, чтобы $c \ge a + 1$.",
    ],
)
def test_what_is_denied_or_one_of_two_is_no_premise_in_russian(tmp_path, words):
    proof = rf"{words} Тогда \[ 2c \ge 2a. \]"
    assert "c >= a + 1" not in firm(list(steps(write(tmp_path, lemma("", proof))).values())[-1])


@pytest.mark.parametrize(
    "proof",
    [
        r"We have \[ \mathbb{E}_t{a + b} - \mathbb{E}_t{a} = b. \]",
        r"We have \[ \log_2{a + b} - \log_2{a} = b. \]",
        r"Choose $c$ such that $b \ge 1$ implies $c \ge a$. Then \[ 2b \ge 2. \]",
        r"Choose $c$ such that $b \ge 1$ implies $c \ge a$. Then \[ 2c \ge 2a. \]",
        r"Choose $c$ such that if $b \ge 1$ then $c \ge a$. Then \[ 2b \ge 2. \]",
        r"Let $c$ be such that, for all $t$, $b_t \ge 1$ implies $c \ge a$. Then \[ 2b_1 \ge 2. \]",
    ],
)
def test_a_part_is_not_taken_for_the_whole(tmp_path, proof):
    assert last(tmp_path, proof).verdict != "proved"


def test_a_wish_is_not_accused(tmp_path):
    assert last(tmp_path, r"Изменим шаг так, чтобы \[ 1 \ge 2. \]").verdict == "unsupported"


@pytest.mark.parametrize(
    ("members", "needs"),
    [
        (r"\mathcal{F}_L^{1,1}(\mathbb{R}^d)", ("f is convex",)),
        (r"\mathcal{F}_{0,L}", ("f is convex",)),
        (r"\mathcal{S}_{\mu,L}^{1,1}", ("f is mu-strongly convex", "mu > 0")),
        (r"C_L^{1,1}", None),
        (r"\mathcal{F}_t", None),
    ],
)
def test_a_class_of_functions_gives_its_properties_as_needs(tmp_path, members, needs):
    body = lemma(rf"Let $f \in {members}$.", r"We have \[ 0 \le f(y) - f(x) - \langle \nabla f(x), y - x \rangle . \]")
    found = findings(write(tmp_path, body))["L/proof-1"]
    assert (set(found.needs) if found.verdict == "conditional" else None) == (needs and set(needs))


@pytest.mark.parametrize(
    ("words", "verdict"), [("The regret is", "conditional"), ("We call the run exact if", "unsupported")]
)
def test_a_symbol_that_a_definition_sets_out_is_a_need(tmp_path, words, verdict):
    definition = rf"\begin{{definition}} {words} \[ R_T = \sum_{{t=1}}^T a_t . \] \end{{definition}}"
    found = findings(write(tmp_path, definition + lemma("", r"We have \[ 2 R_T = \sum_{t=1}^T 2 a_t . \]")))
    assert found["L/proof-1"].verdict == verdict


def test_a_term_may_stand_for_the_one_with_an_argument(tmp_path):
    body = lemma(r"Suppose that $h_i(\theta) \le 1$ and $c = h_i(\theta)$.", r"We have \[ c + h_i \le 2 . \]")
    assert findings(write(tmp_path, body))["L/proof-1"].needs == ("h(i) stands for h_v2(i, theta)",)


def test_a_constant_is_a_factor_beside_a_function_with_its_letter(tmp_path):
    proof = r"We have \[ L_S(w) + L_g (a + b) = L_S(w) + a L_g + b L_g . \]"
    assert findings(write(tmp_path, lemma("", proof)))["L/proof-1"].needs == ("L_{g} is a factor, and no function",)
