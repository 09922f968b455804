"""Which equations of the running text state a method, though no word says so."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from .clauses import Prose, Use
from .cues import IN_PASSING, Cue, last_phrase
from .notation.atoms import Atom, spelled, split, walk
from .notation.chains import Chain, is_head
from .notation.rounds import Time, time_in
from .notation.usage import Letter
from .sentences import Sentence

_ACTS = re.compile(r"\b(?:run|perform|set|execute|aggregate|update)s\b")
_DERIVES = re.compile(
    r"\b(?:shown? that|seen? that|verif\w+|check|satisf(?:y|ies)|obeys?"
    r"|(?:substitut|subtract|combin|expand|rearrang)ing)\b",
    re.IGNORECASE,
)
_ARROWS = (r"\gets", r"\leftarrow")


def sequence_of(atom: Atom) -> Letter:
    """What marks, among the symbols seen, a sequence that an equation has set."""
    return f"{atom.text} in {len(_times(atom))} rounds", True


def is_set_by(chain: Chain) -> Atom | None:
    """The term of a sequence that is the whole left side of an equation."""
    left = chain.sides[0]
    is_equation = chain.ops[:1] in (["=="], [":="], *([each] for each in _ARROWS)) and not chain.tails
    return left[0] if is_equation and len(left) == 1 and is_head(left) and _times(left[0]) else None


def rules_in(prose: Prose, seen: set[Letter]) -> set[Chain]:
    """The first equations for their sequences, in a formula that has a recurrence. An arrow in one becomes a sign =."""
    stated = [
        (clause, head, saying.sentence)
        for saying in prose.sayings
        for clause in saying.clauses
        if not clause.property and (head := is_set_by(clause.chain))
    ]
    counts, taken, firsts = Counter(head for _, head, _ in stated), set(seen), list[tuple[Chain, Atom]]()
    for clause, head, sentence in stated:
        chain = clause.chain
        is_plain = clause.use in (Use.STEP, Use.MENTION, Use.HYPOTHESIS) and not _is_derived(chain, sentence)
        is_plain = is_plain and not IN_PASSING.search(sentence.words)
        is_overwritten = head in walk(chain.sides[1]) or (counts[head] > 1 and chain.ops[0] in _ARROWS)
        is_shown = chain.formula.is_displayed or chain.ops[0] in _ARROWS
        is_sure = len(chain.signs) == 1 and not (clause.qualifier or chain.arrow or is_overwritten)
        if is_plain and is_shown and is_sure and clause.cue != Cue.SUPPOSE and sequence_of(head) not in taken:
            firsts.append((chain, head))
        taken.add(sequence_of(head))
    methods = {id(chain.formula) for chain, head in firsts if _is_recurrence(chain, head)}
    found = {chain for chain, _ in firsts if id(chain.formula) in methods}
    for chain in (each for each in found if each.ops[0] in _ARROWS):
        chain.signs[0] = replace(chain.signs[0], text="==")
    return found


def _is_derived(chain: Chain, sentence: Sentence) -> bool:
    """After "hence" it is, and after "then the server sets" it is not."""
    at = next(at for at, each in enumerate(sentence.places) if each.formula is chain.formula)
    cues = {cue for each in sentence.places[: at + 1] for cue in each.cues}
    if any(_DERIVES.search(re.split(r"\.\s", each.before)[-1]) for each in sentence.places[: at + 1]):
        return True
    return Cue.SINCE in cues or (Cue.THEN in cues and not _ACTS.search(last_phrase(sentence.places[at].before)))


def _times(atom: Atom) -> list[Time]:
    above = atom.sup[0].inside if len(atom.sup) == 1 and atom.sup[0].bracket == "(" else atom.sup
    scripts = (*split(atom.sub, "COMMA"), *split(above, "COMMA"))
    return [time for each in scripts if spelled(each) and (time := time_in(each))]


def _is_recurrence(chain: Chain, head: Atom) -> bool:
    """It sets the next round, or reads an earlier term of its own sequence."""
    own = _times(head)
    earlier = (_times(each) for each in walk(chain.sides[1]) if each.text == head.text)
    is_next = any(each.offset == 1 for each in own)
    return is_next or any(len(each) == len(own) and each < own for each in earlier)
