import pickle
import random
import re
from contextlib import suppress
from fractions import Fraction

import pytest
import sympy

from benchmarks.labelled import labelled
from proofcheck import BadInput, Chain, Claim, Eq, ForAll, Sum, defined, integers, norm, read_claim, reals, vectors
from proofcheck.audit.subjects import gather
from proofcheck.claims.claim import parts_of
from proofcheck.claims.slips import slips
from proofcheck.read.formula import Parser
from proofcheck.read.paths import read_file
from tests.formulas import Formulas
from tests.helpers import ROOT, statement

FILE = '[[claim]]\nid = "é"\nassume = ["0 < β < 1"]\nshow = "β**2 <= β"\n'


def test_a_printed_formula_reads_back_unchanged():
    formulas = Formulas(random.Random(0))
    for term in (Parser(formulas.real(4)).term() for _ in range(300)):
        assert Parser(str(term)).term() == term


def test_terms_keep_their_domain():
    x = reals("x")
    assert str(pickle.loads(pickle.dumps(x / x + 0 * x))) == "x/x + 0*x"


def test_python_and_text_build_the_same_claim():
    (b, G), (T, s), m = reals("b G"), integers("T s"), defined("m")
    g = vectors("g", length=T)
    built = Claim(
        "claim",
        define=[Eq(m[0], 0), Eq(m[s], b * m[s - 1] + g[s])],
        assume=[b < 0.9, ForAll(norm(g[s]) <= G, (s, 1, T))],
        show=Chain(norm(m[T])).le(Sum(G, (s, 1, T))).lt(T * G + 1),
    )
    written = read_claim(
        "norm(m[T]) <= Sum(G, (s, 1, T)) < T*G + 1",
        declare={"T": "int", "g": "vector[T]"},
        define=["m[s] = b*m[s-1] + g[s]", "m[0] = 0"],
        assume=["ForAll(norm(g[s]) <= G, (s, 1, T))", "b < 0.9"],
    )
    meanings = [[(part.id, part.statement.meaning) for part in parts_of(each)] for each in (built, written)]
    assert meanings[0] == meanings[1]
    assert [id for id, _ in meanings[0]] == ["claim", "claim/step-1", "claim/step-2"]
    assert parts_of(built)[0].statement.goal.op == "<"


def test_the_hash_in_released_lock_files_does_not_change():
    claim = statement("norm(m[T]) <= 1/2", "T >= 1", "T:int g:vector[T]", ["m[0] = 0", "m[t] = m[t-1] - g[t]"])
    assert claim.meaning == "7c9d9a6add68395c57ea7860bb6c69fc"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda x: 0 < x < 1, "silently drop"),
        (lambda x: Claim("c", show=x == 1), "Eq"),
        (lambda x: x + 1 / 3, "Fraction"),
        (lambda x: x + sympy.Symbol("p", positive=True), "assumptions"),
        (lambda x: Claim("c", show=x <= integers("x")), "two different ways"),
    ],
)
def test_python_slips_are_refused(build, message):
    with pytest.raises(BadInput, match=message):
        build(reals("x"))


def test_a_users_sympy_mixes_in():
    assert str(reals("x") + sympy.sin(sympy.Symbol("y")) + Fraction(1, 3)) == "x + sin(y) + 1/3"


def test_sympys_names_are_plain_variables():
    names = ["E", "I", "N", "S", "beta", "gamma", "lambda", "ϵ", "ε"]
    assert list(statement(" + ".join(names) + " > 0").variables) == names


@pytest.mark.parametrize(
    ("show", "define", "message"),
    [
        ("x <= (1", [], r"column 8: expected `\)`"),
        ("x y <= 1", [], r"a product needs a \*"),
        ("sqr(x) <= 1", [], "nearest known function is sqrt"),
        ("norm(u + c) <= 1", [], "column 6: a vector is added to a number"),
        ("u*u <= c", [], "compared with a number"),
        ("x <= y >= 1", [], "mixes directions"),
        ("p <= 1", ["p = q = 1"], "equality is =="),
        ("x + 1", [], "expected a condition"),
        ("p <= 1", ["p = q", "q = p + 1"], "circular definition"),
        ("m[3] <= 1", ["m[0] = 0", "m[t] = m[t] + 1"], "circular definition"),
        ("__import__('os').system('true') < 1", [], "unexpected character"),
        ("x.real < 1", [], "unexpected character"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_bad_formulas(show, define, message):
    with pytest.raises(BadInput, match=message):
        statement(show, declare="u:vector", define=define)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE.replace("assume", "asume"), "nearest known key is `assume`"),
        (FILE + FILE, "duplicate id"),
        (FILE.replace('"β**2 <= β"', "“x < 1”"), "straight quotes"),
        (FILE.replace("show =", "show\u00a0="), "line 4(.|\n)*no-break space"),
        ("```toml\n" + FILE, "line 1 .*\n +```toml"),
        (FILE.replace("[[claim]]", "[claim]"), "double brackets"),
        (FILE + 'declare = { n = "integer" }', 'nearest is "int"'),
    ],
)
def test_bad_files(tmp_path, text, message):
    (path := tmp_path / "claims.toml").write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=message) as raised:
        raise read_file(path)[0]._origin.bad_input  # a bad formula is kept with its claim
    assert str(raised.value).startswith(str(path))


@pytest.mark.parametrize(
    "saved",
    [
        FILE.replace("\n", "\r\n"),
        "\ufeff" + FILE,
        FILE.replace("**", "^").replace("<=", "≤"),
        FILE.replace("0 <", "0\u00a0<"),
    ],
)
def test_a_file_as_people_save_it(tmp_path, saved):
    def meaning(text):
        (path := tmp_path / "my claims.toml").write_bytes(text.encode())
        return parts_of(read_file(path)[0])[0].statement.meaning

    assert meaning(saved) == meaning(FILE)


def test_another_encoding_is_named(tmp_path):
    (path := tmp_path / "claims.toml").write_text(FILE, encoding="utf-16")
    with pytest.raises(BadInput, match="not UTF-8"):
        read_file(path)


def test_a_modules_error_gives_its_line(tmp_path):
    (path := tmp_path / "lemma.py").write_text("from proofcheck import reals\nx = reals('x')\n0 < x < 1\n")
    with pytest.raises(BadInput, match="line 3"):
        read_file(path)


def test_likely_slips_get_a_warning():
    assert "resembles beta_1" in slips(statement("beta1 < 1", "beta_1 < 1"))[0]
    assert "declare it as int" in slips(statement("Sum(1, (k, 1, T)) > 0", "T >= 1"))[0]
    assert not slips(statement("beta_1 < beta_2", "beta_1 < 1"))


def mangled(rng, text, spare):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.randint(0, 2)] = rng.choices(spare, k=rng.randint(0, 2))
    return "".join(pieces)


def fuzz_formulas(seed, count):
    rng = random.Random(seed)
    texts = [
        str(each)
        for name in ("standard", "random")
        for c in labelled(name)
        for each in parts_of(c.claim)[0].statement.terms
    ]
    spare = [
        *{each: None for text in texts for each in re.findall(r"\w+|\W", text)},
        *"[]{}=.'\\$@²β≤\0",
        "1e400",
        "**9**9",
        " if ",
        " else ",
    ]
    for _ in range(count):
        text = mangled(rng, rng.choice(texts), spare)
        for place in (
            {"show": text},
            {"show": "1 > 0", "assume": [text]},
            {"show": "c > 0", "define": [f"c = {text}"]},
        ):
            with suppress(BadInput):
                yield statement(declare="T:int g:vector[T] a:real[T] X:random_real F:function", **place)


def fuzz_files(seed, count, path):
    rng, text = random.Random(seed), re.sub("#.*", "", (ROOT / "proofcheck" / "starter.toml").read_text("utf-8"))
    keys = ("hints", "uses", "proof", "repairs", "ours", "untested", "declare", "define", "assume", "note", "paper")
    values = ("1", "[[1]]", '"young"', '[{ cite = "young", over = 1 }]', '{ a = "int" }', "{ a = {} }", "true", '""')
    spare = [*re.findall(r"\w+|\W", text), *[f"\n{key} = {value}\n" for key in keys for value in values] * 5]
    for _ in range(count):
        path.write_text(mangled(rng, text, spare), encoding="utf-8")
        with suppress(BadInput):
            yield gather([path])


@pytest.mark.slow
def test_a_mangled_formula_gives_a_claim_or_bad_input():
    assert len(list(fuzz_formulas(0, 1000))) > 20


def test_a_mangled_file_gives_claims_or_bad_input(tmp_path):
    assert len(list(fuzz_files(0, 500, tmp_path / "claims.toml"))) > 5
