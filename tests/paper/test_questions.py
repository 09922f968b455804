"""The questions about open steps, and the entries of the side file that answer them."""

import tomllib

import pytest

from proofcheck import BadInput, check
from proofcheck.report.answers import entry_lines, quoted, symbol_lines
from proofcheck.report.open_questions import open_questions
from tests.helpers import command
from tests.paper.papers import findings, firm, lemma, steps, write

DESCENT = (
    r"Then \[ f(x_{t+1}) \le f(x_t) + \langle \nabla f(x_t), x_{t+1} - x_t \rangle + \frac L2 \|x_{t+1} - x_t\|^2 \]"
)
DEFINED = r"\begin{definition} A run is plain if \[ d_t = a_t^2 + b_t^2. \label{gap} \] \end{definition}"
GAP = lemma(r"Then \[ d_{t+1} + c \ge 2 a_{t+1} b_{t+1} + c \]")
APART = (
    lemma(r"Let $a \le b$. Then \[ a + b \le 2b. \]")
    + r"See Appendix~\ref{later}. \section{More}\label{later} We have \[ a + b \le b + b. \]"
)


def asked(folder, body, side=""):
    audit = check(write(folder, body, paper_proofcheck_toml=side))
    return open_questions(list(audit), audit._papers[0].leads)


def answered(folder, body, question):
    return check(write(folder, body, paper_proofcheck_toml="\n".join(question.lines)))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lemma(DESCENT), "Is $f$ $L$-smooth throughout?"),
        (lemma(r"Then \[ f(x_t) - f(x_0) \le \langle \nabla f(x_t), x_t - x_0 \rangle \]"), "Is $f$ convex"),
        (lemma(r"Then \[ h(x^*) \le h(x_t) + \|\nabla h(x_t)\|^2 \]"), "Does $x^{*}$ minimise $h$"),
        (DEFINED + GAP, "it stands in a definition"),
        (lemma(r"Then \[ d_t \ge 2 a_t. \]", label="M") + lemma(r"Then \[ d_t + c_t^2 \ge 2 a_t \]"), "hold in L"),
        (APART, "No proof of L was found. Is it in later?"),
    ],
)
@pytest.mark.slow
def test_the_answer_settles_an_open_step(tmp_path, body, words):
    [question] = [each for each in asked(tmp_path, body) if words in each.words]
    assert "bears on" in question.words
    assert answered(tmp_path, body, question)["L"].verdict in ("proved", "conditional")
    assert all(each.key != question.key for each in asked(tmp_path, body, f"skip = [{quoted(question.key)}]"))


@pytest.mark.slow
def test_a_line_with_a_blank_must_be_filled_in(tmp_path):
    body = lemma(r"Let $a_k \ge 0$. Then \[ 1 + \hat g_{k} \ge 2 a_k \]")
    [question] = asked(tmp_path, body)
    assert question.lines[-1] == r"assume = ['$\hat{g}_{k} = ???$ for all $k$']"
    with pytest.raises(BadInput, match="not filled in"):
        answered(tmp_path, body, question)
    side = "\n".join(question.lines).replace("???", "a_k^2")
    assert check(write(tmp_path, body, paper_proofcheck_toml=side))["L"].verdict == "proved"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lemma(r"Then \[ \|\nabla f(x) - \nabla f(y)\| \le L \|x - y\| \]"), "smooth"),
        (lemma(r"Then \[ f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle \]"), "convex"),
        (lemma(r"Then $f$ is $L$-smooth.", DESCENT), "smooth"),
        (lemma(r"Then \[ g_k = a_k + b_k \]"), "$g_{k}$"),
        (r"\section{A} \[ a_t \le b_t + c_t \label{e} \] \section{B}" + lemma(r"Then \[ a_k - c_k \le b_k \]"), "says"),
    ],
)
@pytest.mark.slow
def test_no_question_offers_what_is_being_checked(tmp_path, body, words):
    assert not [each for each in asked(tmp_path, body) if words in each.words]


@pytest.mark.slow
def test_a_property_that_a_result_shows_is_asked_only_of_other_results(tmp_path):
    body = lemma(r"Then \[ \|\nabla f(x) - \nabla f(y)\| \le L \|x - y\| \]", label="M") + lemma(DESCENT)
    assert [each.lines[0] for each in asked(tmp_path, body) if "-smooth" in each.words] == ['[at."L"]']


@pytest.mark.parametrize("side", [r"assume = ['$a_t \le b_t + 1$']", r"assume = ['$2 a_k - 2 b_k \le 2$ for all $k$']"])
@pytest.mark.slow
def test_a_step_is_shown_as_given_by_its_copy(tmp_path, side):
    write(tmp_path, lemma(r"Then \[ a_t \le b_t + 1 \]"), paper_proofcheck_toml=side)
    output = command("check", "paper.tex", cwd=tmp_path).stdout
    assert "given: paper.proofcheck.toml" in output
    assert "Lemma L: open" in output


@pytest.mark.slow
def test_a_step_that_holds_throughout_is_still_checked(tmp_path):
    body = r"\section{A} So \[ a_t \le b_t. \label{e} \] \section{B}" + lemma(r"Then \[ a_{t+1} \le b_{t+1} + c^2 \]")
    audit = check(write(tmp_path, body, paper_proofcheck_toml="uses = ['e']"))
    assert (audit["e"].verdict, audit["L"].verdict, audit["L"]._given) == ("unsupported", "proved", ("e",))


@pytest.mark.parametrize(
    "side", ["uses = ['L', 'M']", "[at.L]\nuses = ['M', 'L']\n[at.M]\nuses = ['L']", "[at.L]\nuses = ['M']"]
)
@pytest.mark.slow
def test_granted_steps_lead_in_no_circle(tmp_path, side):
    body = lemma(r"Then \[ a_t \le b_t \]", r"So \[ 2a_t \le 2b_t \]")
    body += lemma(r"Then \[ a_t - b_t \le 0 \]", r"By Lemma~\ref{L}, \[ 3a_t \le 3b_t \]", "M")
    audit = check(write(tmp_path, body, paper_proofcheck_toml=side))
    assert audit["L/proof-1"].verdict == "unsupported"
    assert "L" in audit["M/proof-1"].premises


@pytest.mark.slow
def test_a_hypothesis_with_words_keeps_its_range_and_its_place(tmp_path):
    body = lemma(r"Then \[ a_3 \le 2 \]") + lemma(r"Then \[ a_1 \le 2 \]", label="M")
    side = r"assume = ['$a_t \le 1$ for all $t \ge 2$']"
    found = findings(write(tmp_path, body, paper_proofcheck_toml=side))
    assert (found["L"].verdict, found["M"].verdict) == ("proved", "unsupported")
    assert not firm(steps(write(tmp_path, body, paper_proofcheck_toml=f"[at.M]\n{side}"))["L"])


@pytest.mark.slow
def test_an_edit_to_a_hypothesis_with_words_is_read(tmp_path):
    for bound, is_proved in (("1", True), ("3", False)):
        side = rf"assume = ['$a_t \le {bound}$ for all $t$']"
        audit = check(write(tmp_path, lemma(r"Then \[ a_3 \le 2 \]"), paper_proofcheck_toml=side))
        assert (audit["L"].verdict == "proved") == is_proved


@pytest.mark.slow
def test_a_later_result_may_be_the_proof(tmp_path):
    stated = r"\[ a_t \le b_t + c_t. \]"
    body = lemma(f"Then {stated}") + lemma(f"For our method, {stated}", r"So \[ a_t \le b_t + c_t \]", "M")
    [question] = [each for each in asked(tmp_path, body) if "No proof" in each.words]
    assert answered(tmp_path, body, question)["L"].premises == ("M",)


@pytest.mark.parametrize(
    ("side", "message"),
    [
        (r"assume = ['$a \le 1$ in the first phase']", "'in' is not understood"),
        ("assume = ['$f$ is not convex']", "'not' is not understood"),
        ("assume = ['$f$ is smooth']", "no hypothesis"),
        (r"assume = ['$a_t \le 1$ for a positive $t$']", "one value or all"),
        ("uses = ['gone']", "no fact 'gone'"),
        ("[at.L]\nproof = 'gone'", "cannot be the proof"),
        ("[at.L]\nproof = 'L'", "cannot be the proof"),
        ("[at.later]\nproof = 'later'", "no result"),
        ("[at.L]\nproof = 1", "one label"),
        ("skip = 1", "must be text"),
    ],
)
def test_an_answer_that_cannot_be_read_is_bad_input(tmp_path, side, message):
    with pytest.raises(BadInput, match=message):
        steps(write(tmp_path, APART, paper_proofcheck_toml=side))


@pytest.mark.parametrize("text", ["f'(x)", r"\eta", r"\eta'", 'a"]\n[b', "\x1b[0m\u202e\U000e0001", "лемма"])
def test_the_text_in_an_answer_stays_text(text):
    lines = [*entry_lines(text, "assume", text), *symbol_lines(text, "real")]
    assert all(each.isprintable() for each in lines)
    assert tomllib.loads("\n".join(lines)) == {"at": {text: {"assume": [text]}}, "symbols": {text: "real"}}


@pytest.mark.slow
def test_the_other_reading_is_asked(tmp_path):
    found = asked(tmp_path, lemma(r"Then \[ \eta(u + v) = w \]"))
    assert ("[symbols]", 'eta = "function"') in [each.lines for each in found]


def test_a_chain_of_definitions_may_be_granted(tmp_path):
    body = lemma("", r"Let \[ a := b + 1 =: c \label{e} \] So \[ a \le c \]")
    assert firm(steps(write(tmp_path, body, paper_proofcheck_toml="uses = ['L/e']"))["L/proof-1"])
