"""The many ways in which authors type one thing."""

from __future__ import annotations

import re

from ...core.operations import OPERATIONS
from ...syntax.greek import ACCENTS, LETTERS
from ...syntax.words import UNRESERVED_FUNCTIONS


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in rows.items() for spelling in spellings.split()}


def _commands(words: str) -> frozenset[str]:
    return frozenset("\\" + each for each in words.split())


UNICODE = _table({
    r"\le": "≤ ⩽ ≦", r"\ge": "≥ ⩾ ≧", r"\ne": "≠", "-": "− –", r"\cdot": "· ⋅ ∙", r"\times": "×", "/": "÷ ∕ ⁄",
    r"\|": "‖ ∥", "|": "∣", r"\langle": "⟨ 〈 〈", r"\rangle": "⟩ 〉 〉", r"\lfloor": "⌊", r"\rfloor": "⌋",
    r"\lceil": "⌈", r"\rceil": "⌉", r"\sum": "∑", r"\prod": "∏", r"\surd": "√", r"\nabla": "∇", r"\in": "∈",
    r"\notin": "∉", r"\forall": "∀", r"\exists": "∃", r"\infty": "∞", r"\top": "⊤", r"\dots": "… ⋯", "*": "∗ ⋆",
    "'": "′ ’", r"\land": "∧", r"\lor": "∨", r"\neg": "¬", r"\implies": "⇒ ⟹", r"\iff": "⇔ ⟺", r"\sim": "∼",
    ":=": "≔ ≜", r"\mu": "µ", r"\Delta": "∆", r"\approx": "≈", r"\lesssim": "≲",
    r"\gtrsim": "≳", r"\asymp": "≍", r"\int": "∫",
    r"\odot": "⊙", r"\oslash": "⊘", r"\preceq": "⪯ ≼", r"\succeq": "⪰ ≽", r"\prec": "≺", r"\succ": "≻",
    "h": "ℎ",
    r"\,": "\u200b \u2060 \u2061 \u2062 \ufeff",
})  # fmt: skip

# A kind of token, and after a space its text.
TOKENS = _table({
    "RELATION <=": r"\le \leq \leqslant \leqq <=", "RELATION >=": r"\ge \geq \geqslant \geqq >=",
    "RELATION <": r"< \lt", "RELATION >": r"> \gt", "RELATION ==": "=", "RELATION !=": r"\ne \neq",
    "RELATION :=": r":= \coloneqq \coloneq \triangleq \equiv \doteq \defeq", "RELATION =:": r"=: \eqqcolon",
    "RELATION in": r"\in", "RELATION notin": r"\notin", "RELATION ~": r"\sim",
    "RELATION <<": r"\preceq \preccurlyeq", "RELATION >>": r"\succeq \succcurlyeq", "RELATION <<<": r"\prec",
    "RELATION >>>": r"\succ", "TIMES odot": r"\odot", "TIMES circ": r"\circ", "SLASH oslash": r"\oslash",
    "SLASH mod": r"\bmod",
    "SIGN +": "+", "SIGN -": "-", "TIMES .": r"\cdot \cdotp \centerdot", "TIMES x": r"\times",
    "TIMES *": r"* \ast \star", "SLASH /": r"/ \div \slash", "BANG !": "!", "PRIME '": "'",
    "OPEN (": r"( \lparen", "OPEN [": r"[ \lbrack", "OPEN {": r"\{ \lbrace", "OPEN inner": r"\langle",
    "OPEN floor": r"\lfloor", "OPEN ceiling": r"\lceil",
    "CLOSE (": r") \rparen", "CLOSE [": r"] \rbrack", "CLOSE {": r"\} \rbrace", "CLOSE inner": r"\rangle",
    "CLOSE floor": r"\rfloor", "CLOSE ceiling": r"\rceil",
    "BAR Abs": r"| \vert", "BAR norm": r"\| \Vert \parallel", "LEFT Abs": r"\lvert", "LEFT norm": r"\lVert",
    "RIGHT Abs": r"\rvert", "RIGHT norm": r"\rVert",
    "COMMA ,": ", ;", "COLON :": r": \colon", "PERIOD .": ".", "FORALL ": r"\forall", "EXISTS ": r"\exists",
    "AND ": r"\land \wedge", "OR ": r"\lor \vee", "NOT ": r"\neg \lnot",
    "IMPLIES =>": r"\implies \Rightarrow \Longrightarrow", "IMPLIES <=>": r"\iff \Leftrightarrow \Longleftrightarrow",
    "IMPLIES <=": r"\impliedby \Leftarrow \Longleftarrow",
    "MARK dots": r"\dots \ldots \cdots \dotsc \dotsb ...", "MARK infinity": r"\infty",
    "MARK transpose": r"\top \intercal", "MARK prime": r"\prime",
    "GAP ": r"\quad \qquad \hfill", "CELL ": "&", "ROW ": r"\\ \cr \newline",
    "OPERATOR Sum": r"\sum", "OPERATOR Product": r"\prod", "OPERATOR grad": r"\nabla", "OPERATOR sqrt": r"\surd",
    **{f"LETTER {name}": "\\" + name for name in LETTERS},
})  # fmt: skip
OTHER_RELATIONS = _commands(
    "approx simeq asymp lesssim gtrsim ll gg propto to rightarrow leftarrow gets mapsto subset subseteq cong"
)

_SPELLED = _table({name: each.spellings for name, each in OPERATIONS.items()})
# These are words like any other, except before a bracket.
BEFORE_A_BRACKET = {word: name for word, name in _SPELLED.items() if name in UNRESERVED_FUNCTIONS}
# With a set or a function in the subscript.
PROJECTIONS = ("Pi", "pi", "P", "P_cal", "proj", "Proj", "Product")
DIVERGENCES = ("D", "B", "D_cal", "B_cal")
OF_ONE_MATRIX = ("det", "trace")  # these need no bracket
OPERATORS = {"sup": "sup", "inf": "inf", **{w: name for w, name in _SPELLED.items() if w not in BEFORE_A_BRACKET}}
# Typed with no backslash, these are not products of letters.
WORDS = frozenset((
    *OPERATORS, *BEFORE_A_BRACKET, *LETTERS,
    "Tr", "tr", "det", "lim", "arg", "Cov", "KL", "Reg", "mod", "for", "all", "and", "if",
    "sum", "cot", "sec", "Exp", "Log", "Max", "Min", "dim", "eps", "err", "opt", "abs", "avg", "std",
)) - {"xi", "pi", "mu", "nu"}  # fmt: skip

# The start of a remark that may limit a claim, and is not just its reason.
CONDITION = re.compile(
    r"(if|for|when\w*|where|with|w\.|assum\w*|provid\w*|under|on|in|only|unless|as|given|suppos\w*|let\w*|so long"
    r"|up to|at|mod|whp|asympt\w*|eventual\w*|subject|s\.t|such|valid|holds?|true"
    r"|requir\w*|need\w*|case|except|all|any|each|every)\b"
    r"|(?!by|since|because)(.*\W)?(positive|negative|non-?(negative|positive|zero)|integers?|even|odd|large|small)\b",
    re.IGNORECASE,
)

PHRASES = {
    phrase: token
    for token, phrases in {
        "AND": "and", "OR": "or", "NOT": "not", "COLON": "such that,s t,we have",
        "IF": "if,when,whenever,where,with,provided,provided that", "EXISTS": "for some,there exists,there is",
        "FORALL": "for,for all,for every,for any,for each", "MARK otherwise": "otherwise,else,o w",
        "IMPLIES =>": "implies", "": "a s,almost surely",
    }.items()
    for phrase in phrases.split(",")
}  # fmt: skip

IGNORED = frozenset("~") | {"\\ ", "\\\n", "\\\t", "\\\r"} | _commands(
    ", ; : ! > thinspace medspace thickspace enspace negthinspace negmedspace space displaystyle textstyle scriptstyle "
    "scriptscriptstyle limits nolimits nonumber notag qedhere allowbreak nobreak relax strut mathstrut displaybreak "
    "small footnotesize scriptsize normalsize it mit xspace boldmath protect"
)  # fmt: skip
IGNORED_WITH_ARGUMENT = _commands(
    "hspace vspace phantom hphantom vphantom color mspace footnote intertext shortintertext"
)
WRAPPERS = _commands(
    "boxed smash ensuremath mathop mathbin mathrel mathord mathopen mathclose mathinner mathclap lefteqn shoveleft "
    "shoveright"
)
CITATIONS = _commands("ref eqref cref Cref autoref cite citep citet")
SIZES = _commands(
    "left right middle mleft mright big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm"
)
FRACTIONS = _table({"/": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac", "binomial": r"\binom \dbinom \tbinom"})
INFIX_FRACTIONS = {r"\over": "/", r"\choose": "binomial"}
BRACES = _commands("underbrace overbrace underbracket overbracket")
STACKS = _commands("stackrel overset underset")
ACCENT_COMMANDS = {
    **{"\\" + each: each for each in ACCENTS},
    **{"\\" + each.capitalize(): each for each in ("hat", "tilde", "bar", "dot", "ddot", "check", "breve")},  # amsmath
    **_table({"hat": r"\widehat", "tilde": r"\widetilde", "bar": r"\overline", "under": r"\underline"}),
}
FONTS = _table({
    "bold": r"\mathbf \boldsymbol \bm \pmb \vec \textbf \mathbold \symbf \overrightarrow",
    "upright": r"\mathrm \mathit \mathsf \mathtt \operatorname \mathnormal",
    "text": r"\text \textrm \textup \textit \textsf \textsc \texttt \textnormal \mbox \hbox",
    "blackboard": r"\mathbb \mathds \mathbbm \Bbb", "cal": r"\mathcal \mathscr",
})  # fmt: skip
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\sf": r"\mathrm", r"\cal": r"\mathcal"}
# Environments that only arrange rows, with the number of arguments that each takes.
LAYOUTS = {
    **dict.fromkeys(("align", "aligned", "split", "gather", "gathered", "multline", "multlined", "equation"), 0),
    **dict.fromkeys(("eqnarray", "flalign", "displaymath", "dmath"), 0),
    **dict.fromkeys(("array", "alignat", "alignedat", "IEEEeqnarray"), 1),
}

_NOT_IN_THE_LANGUAGE = _table({
    r"write one \int, with its limits, for each variable": r"\iint \iiint \oint",
    "there are no limits": r"\lim \limsup \liminf",
    "write the two cases separately": r"\pm \mp",
    r"it stands only in a mean, a variance or a probability, as in \mathbb{E}[X \mid Y]": r"\mid",
    "there are no Kronecker products; an outer product is u v^\\top": r"\otimes", "write nested sums": r"\substack",
    "write the formula between one pair of dollar signs": "$",
})  # fmt: skip


def hint_for(unknown: str) -> str:
    if unknown.startswith(("the text “is ", "the text “are ")):
        return "the words are convex, concave, smooth, Lipschitz, nondecreasing, measurable, subgaussian and their kin"
    return _NOT_IN_THE_LANGUAGE.get(unknown, "if it is a macro, write it out; `proofcheck draft` does so for a paper")
