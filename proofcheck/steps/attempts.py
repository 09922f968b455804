"""A step's attempts at proofs. Most proofs are short, so each attempt is brief, and only the likeliest go on."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..claims.premises import statement_of
from ..core.shapes import names_sizes
from ..core.terms import Over, Term
from ..core.traverse import subterms
from ..meter import SECOND
from ..prove.prover import prove
from ..prove.request import Answer, Request

_BRIEF_WORK = 0.1 * SECOND
_LIKELY_WORK = 0.3 * SECOND  # where the goal seems to be a sum of the hypotheses
_MANY_ATTEMPTS = 10  # after which they get briefer
_FULL_WORK = 0.6 * SECOND
_ALL_FULL_WORK = 1.2 * SECOND  # of those that fail
_FOR_SUMS = 3  # times as much
_MOST_CONSIDERED = 4
_FEW = 4  # hypotheses, with which the prover does as well as with none
_LONGEST_SECONDS = 8.0
_MOST_REMEMBERED = 256


class Question(NamedTuple):
    goal: Term
    hypotheses: tuple[Term, ...]
    random: frozenset[str]
    hints: tuple[Term, ...]
    vacuity: bool

    @property
    def weight(self) -> int:
        has_sums = any(isinstance(each, Over) for each in subterms(self.goal))
        return _FOR_SUMS if has_sums or any(map(names_sizes, (self.goal, *self.hypotheses))) else 1

    def is_part_of(self, other: Question) -> bool:
        return self.goal == other.goal and {*self.hypotheses} <= {*other.hypotheses}


# By the question and the work. The steps of one proof ask the same of its hypotheses.
_remembered: dict[tuple[Question, float], Answer] = {}


class Attempts:
    def __init__(self, effort: float, deadline: float, may_solve: bool = True) -> None:
        self.may_solve = may_solve
        self._effort, self._deadline, self._work_left = effort, deadline, _ALL_FULL_WORK * effort
        self._answers: dict[Question, Answer] = {}
        self._unfinished: dict[Question, Callable[[], bool]] = {}
        self._long: list[Question] = []  # those that took more than a brief attempt
        self._considered = 0

    @property
    def is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    def answer(self, question: Question, is_promising: Callable[[], bool] | None, is_likely: bool = False) -> Answer:
        """`is_promising` is asked before more work is spent on it. Without that, none is."""
        if question not in self._answers:
            is_part = any(map(question.is_part_of, self._long))
            brief = _LIKELY_WORK if is_likely else _BRIEF_WORK / (1 + len(self._answers) // _MANY_ATTEMPTS)
            work = (_FULL_WORK * question.weight if is_part else brief) * self._effort
            self._answers[question] = answer = self._asked(question, work)
            if is_promising and not answer.proof and answer.work >= work and not is_part:
                self._unfinished[question] = is_promising
        return self._answers[question]

    def finish_one(self) -> bool:
        """Goes on with the attempts that ran out of work, in order, until one of them gives a proof."""
        while self._unfinished and self._considered < _MOST_CONSIDERED * self._effort and self._work_left > 0:
            question = next(iter(self._unfinished))
            is_promising = self._unfinished.pop(question)
            if any(question.is_part_of(each) and len(each.hypotheses) <= _FEW for each in self._unfinished):
                continue
            self._considered += 1
            if not self.is_late and is_promising():
                answer = self._asked(question, _FULL_WORK * question.weight * self._effort)
                self._answers[question] = answer
                if answer.proof:
                    self._long.append(question)
                    self._answers = {e: own for e, own in self._answers.items() if own.proof or e.goal != question.goal}
                    return True
                self._work_left -= answer.work
        return False

    def _asked(self, question: Question, work: float) -> Answer:
        if (answer := _remembered.pop((question, work), None)) is None:
            seconds = min(_LONGEST_SECONDS * max(1, self._effort), self._deadline - time.monotonic())
            answer = _answer(question, work, seconds) if seconds > 0 else Answer(out_of_time=True)
        if not answer.out_of_time:  # another step may have more time
            _remembered[question, work] = answer
            if len(_remembered) > _MOST_REMEMBERED:
                del _remembered[next(iter(_remembered))]
        return answer


def _answer(question: Question, work: float, seconds: float) -> Answer:
    statement = statement_of(question.goal, question.hypotheses, question.random)
    hints = tuple(each for each in question.hints if each.free <= statement.variables.keys())
    return replace(prove(Request(statement, hints, vacuity=question.vacuity, work=work, seconds=seconds)), warnings=())
