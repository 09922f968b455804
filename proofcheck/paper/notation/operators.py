"""The spellings of projections, proximal maps, extremes over points, and divergences."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ...read.latex.nodes import NAMES
from ...syntax.conventions import is_parameter
from .atoms import Atom, Row, letters_in, spelled, split

_PROJECTIONS = ("Pi", "Proj", "proj", "P", "P_cal")
_LEAST = ("Min", "inf", "argmin", "minimize", "minimise")
_EXTREMES = (*_LEAST, "Max", "sup", "argmax")


@dataclass(frozen=True)
class Extreme:
    """A least or greatest value over points, or with `is_attained` the point where it is."""

    is_least: bool
    is_attained: bool
    variables: tuple[Atom, ...]
    domain: Row  # empty for the whole space
    body: Row
    lacks_a_domain: bool  # not even the whole space is named


def set_name(row: Row) -> str:
    """Of a set that has a letter, and is the same in every round."""
    is_named = len(row) == 1 and row[0].kind in NAMES and not letters_in((*row[0].sub, *row[0].sup))
    return spelled(row) if is_named else ""


def is_space(row: Row) -> bool:
    return len(row) == 1 and row[0].kind == "SET" and bool(re.fullmatch(r"R\^[a-zA-Z]", row[0].text))


def is_projection(atom: Atom) -> bool:
    """A P may be a law or a kernel, so it is one only in a paper that speaks of projections."""
    is_set = bool(set_name(atom.sub)) and atom.sub[0].text[0].isupper()
    return atom.text in _PROJECTIONS and is_set and not atom.sup


def is_prox(atom: Atom) -> bool:
    return atom.text.lstrip("\\").lower() == "prox" and bool(atom.sub)


def prox_parts(atom: Atom) -> tuple[Row, Atom] | None:
    """The step and the function of prox_{a h}, prox_{h/L}, prox_{a, h} or prox_{h, a}."""
    sub, one = atom.sub, Atom("NUMBER", "1")
    functions = [at for at, each in enumerate(sub) if each.kind in NAMES and not _is_a_step(each)]
    if atom.sup or len(functions) != 1 or any(each.kind == "SIGN" for each in sub):
        return None
    before, function, after = sub[: functions[0]], sub[functions[0]], sub[functions[0] + 1 :]
    if after:
        is_step = not before and len(after) == 2 and after[0].kind in ("SLASH", "COMMA")
        return ((one, *after) if after[0].kind == "SLASH" else after[1:], function) if is_step else None
    return split(before, "COMMA")[0] or (one,), function


def _is_a_step(atom: Atom) -> bool:
    return atom.text in ("s", "t") or (is_parameter(atom.text) and atom.text not in ("R", "G"))


def is_a_step_size(atom: Atom) -> bool:
    """A Latin letter may count something."""
    return atom.text in ("alpha", "beta", "gamma", "delta", "eta", "lambda", "rho", "theta", "tau", "h")


def extreme_of(row: Row) -> Extreme | None:
    """If the row starts with one. Its body is all the rest."""
    words, sub, at = "", Row(), 0
    while at < min(2, len(row)) and not sub:
        atom, at = row[at], at + 1
        is_stacked = atom.text.startswith(r"\underset") and len(atom.rows) == 2
        words += "".join(each.text.lstrip("\\") for each in (atom.rows[1] if is_stacked else (atom,)))
        sub = atom.rows[0] if is_stacked else atom.sub
    name = words.lower() if words.startswith(("arg", "Arg")) else words
    if name not in _EXTREMES or not sub or not row[at:] or row[at - 1].sup:
        return None
    listed, *domains = split(sub, "RELATION")
    variables = split(listed, "COMMA")
    signs = [each.text for each in sub if each.kind == "RELATION"]
    if signs in ([">"], [">="]) and spelled(domains[0]) == "0" and len(listed) == 1 and is_a_step_size(listed[0]):
        ends = (*domains[0], Atom("COMMA", ","), Atom("MARK", "infinity"))
        domains = [(Atom("FENCED", "(" if signs == [">"] else "[(", rows=(ends,)),)]
    elif signs not in ([], ["in"]):
        return None
    if not all(len(each) == 1 and each[0].kind in NAMES and each[0].is_bare for each in variables):
        return None
    domain = domains[0] if domains and not is_space(domains[0]) else ()
    return Extreme(
        name in _LEAST, name.startswith("arg"), tuple(each[0] for each in variables), domain, row[at:], not domains
    )


def is_usual_operator(defined: Row, value: Row) -> bool:
    """Whether a paper's own definition of prox or of a projection is the usual one."""
    extreme = extreme_of(value)
    if not extreme or not (extreme.is_least and extreme.is_attained):
        return False
    body = extreme.body[0].inside if len(extreme.body) == 1 and extreme.body[0].bracket in "({[" else extreme.body
    distance = r"norm\{[\w ]+ - [\w ]+\}(?:_\{2\})?"
    if is_projection(defined[0]):
        is_distance = re.fullmatch(rf"(?:/\{{1\}}\{{2\}} )?{distance}(?:\^\{{2\}})?", spelled(body))
        return bool(is_distance) and extreme.domain == defined[0].sub
    if not (parts := prox_parts(defined[0])) or extreme.domain:
        return False
    step = "" if spelled(parts[0]) == "1" else f" {re.escape(spelled(parts[0]))}"
    call = rf" {re.escape(spelled(parts[1:]))} \(\{{[\w ]+\}}"
    forms = [
        (outer + call, rf" /\{{1\}}\{{2{inner}\}} {distance}\^\{{2\}}") for outer, inner in ((step, ""), ("", step))
    ]
    return any(re.fullmatch(rf"{a} \+{b}|{b} \+{a}", f" {spelled(body)}") for a, b in forms)


def divergence_of(defined: Row, value: Row) -> Atom | None:
    """The psi of D(x, y) = psi(x) - psi(y) - <grad psi(y), x - y>."""
    points = split(defined[1].inside, "COMMA") if len(defined) == 2 and defined[1].bracket == "(" else []
    if len(points) != 2 or not value or value[0].kind not in NAMES:
        return None
    psi, x, y = spelled(value[:1]), *map(spelled, points)
    slope, move = f"grad {psi} ({{{y}}}", f"{x} - {y}"
    products = (f"inner{{{slope} , {move}}}", f"inner{{{move} , {slope}}}", f"{slope}^{{transpose}} ({{{move}}}")
    return value[0] if spelled(value) in [f"{psi} ({{{x}}} - {psi} ({{{y}}} - {each}" for each in products] else None
