"""A step's verdict. It is proved from as little as will do, and accused only in the face of all that was read."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from ..certify.judge import Counterexample
from ..claims.premises import Premise, terms_of
from ..core.terms import Apply, Call, Number, Term
from ..core.traverse import conjuncts, subterms
from ..prove.request import Answer
from ..syntax.latex import latex
from ..verdicts import SETTLED, Finding, Verdict
from .attempts import Attempts
from .conditions import below_one, bounds, domains, gaps, limits_in_order, rounds_in_range, shared_coefficients, signs
from .edits import Edit, Slip
from .exact import decide_exactly
from .excuses import shares_a_side
from .guards import guards_at, positive_rates
from .in_range import selections_in_range
from .irrationals import TRUTH
from .job import StepJob
from .known import cases_of_knowledge
from .means import has_means
from .points import is_on_a_line
from .shortcuts import Shortcuts
from .signs import is_a_sign
from .suspicion import proved_edit, reversed_edit
from .trials import Trials
from .witnesses import LONGER_SEARCH, MOST_UNMET, Witnesses

_FINAL = (Verdict.PROVED, Verdict.REFUTED, Verdict.VACUOUS)
_CLOSING_SECONDS = 10.0  # between the last attempt and the killing of the worker, which would lose the verdict
_MOMENTS = "first and second moments"
_FEW = 4
_LONG_GOAL = 60  # subterms
_MOST_ATTEMPTS = 3  # after which one with all the premises is not worth its time
_LONG_SEARCH = 150  # rounds, once the prover has failed


def decide_step(job: StepJob) -> Finding:
    started = time.monotonic()
    attempts = Attempts(job.step_effort, started + job.patience - _CLOSING_SECONDS, job.may_solve)

    def decided() -> Finding:
        return decide_exactly(job, attempts, lambda: _StepDecision(job, attempts).finding())

    found = decided()
    while found.verdict not in _FINAL and attempts.finish_one():
        found = decided()
    if job.deduction.caveat and found.verdict not in SETTLED:
        found = Finding(Verdict.UNTESTED, reason=job.deduction.caveat, out_of_time=found.out_of_time)
    is_late = found.out_of_time or (attempts.is_late and found.verdict not in _FINAL)
    return replace(found, seconds=time.monotonic() - started, out_of_time=is_late)


def _conditions(terms: Sequence[Term]) -> list[Premise]:
    return [Premise("", each, (str(each),)) for each in terms]


class _Compared(NamedTuple):
    finding: Finding
    is_final: bool  # a proof with fewer needs is not worth a search


class _StepDecision:
    def __init__(self, job: StepJob, attempts: Attempts) -> None:
        self._job, self._deduction, self._goal = job, job.deduction, job.deduction.goal
        self._trials = Trials(job.deduction, job.seed, job.step_effort, attempts)
        self._shortcuts = Shortcuts(job.deduction, self._trials)
        self._witnesses = Witnesses(job.deduction, self._trials)
        self._trials_in_range = self._trials.of(job.deduction)
        self._last, self._attempted = Answer(), set[tuple[Premise, ...]]()
        self._reasons: dict[Term, list[Premise] | None] = {}

    def finding(self) -> Finding:
        deduction, goal, trials = self._deduction, self._goal, self._trials
        if found := self._in_general() or self._tried([]):
            return found
        if found := self._vacuity():
            return found
        deduction = self._deduction = replace(
            deduction, premises=tuple(map(self._without_met_need, deduction.premises))
        )
        conditions = _conditions(signs(goal, terms_of(deduction.premises), deduction.parameters))
        conditions += _conditions([*positive_rates(deduction.premises), *rounds_in_range(goal), *limits_in_order(goal)])
        conditions += _conditions(domains(goal, terms_of(deduction.premises)))
        conditions += [replace(each, is_guessed=not deduction.minimises) for each in _conditions(gaps(goal))]
        firm = [each for each in deduction.premises if not each.needs]
        weak = [each for each in deduction.premises if each.needs]
        conditions = [each for each in conditions if each.term not in terms_of(firm)]
        offered = [*firm, *([] if deduction.is_confirmed else conditions), *weak]
        first, *levels = dict.fromkeys(map(tuple, (firm, [*firm, *conditions], offered)))
        if (compared := self._by_comparing([first, *levels])) and compared.is_final:
            return compared.finding
        if not compared and (witness := trials.counterexample(goal, terms_of(offered))):
            return self._failing(witness, offered)
        found = self._from_few(first) or (compared and compared.finding) or self._in_range(offered)
        found = found or next(filter(None, map(self._from_few, levels)), None)
        if found and found.needs and not deduction.doubts and (plain := self._tried(firm)):
            return min(plain, found, key=lambda each: len(each.needs))
        return found or self._from_many(offered, firm, conditions)

    def _without_met_need(self, premise: Premise) -> Premise:
        is_met = premise.provided and all(self._reasons_for(each) is not None for each in premise.provided)
        return replace(premise, needs=premise.needs[1:]) if is_met else premise

    def _reasons_for(self, condition: Term) -> list[Premise] | None:
        """The hypotheses about parameters from which a condition follows."""
        if condition not in self._reasons:
            small = self._deduction.parameters | self._trials.indices(terms_of(self._deduction.premises))
            given = [e for e in self._deduction.premises if not e.needs and not e.steps and e.term.free <= small]
            terms = terms_of(given)
            is_likely = self._job.proves and given and condition.free <= small and not has_means([condition, *terms])
            is_likely = is_likely and self._trials.seems_to_follow(condition, terms)
            is_shown = (
                is_likely
                and self._trials.proof(condition, terms).proof
                and self._trials.example(condition, terms) is not None
            )
            self._reasons[condition] = given if is_shown else None
        return self._reasons[condition]

    def _from_few(self, premises: Sequence[Premise]) -> Finding | None:
        if not self._job.proves or self._trials.counterexample(self._goal, terms_of(premises)):
            return None
        reasons = self._trials.near_reasons(self._goal, terms_of(premises))
        ways = {
            "a combination of the premises": self._shortcuts.by_combining,
            _MOMENTS: self._shortcuts.by_moments,
        }
        sources = {each.term: each for each in premises[::-1]}
        for words, way in ways.items():
            if (used := way(self._goal, terms_of(premises))) is not None:
                return self._following([sources[each] for each in used], (words,))
        found = self._first_proved([e for e in premises if e.term in own] for own in reasons)
        if not found and (if_known := self._shortcuts.by_moments_if_known(self._goal, terms_of(premises))):
            return self._following([sources[each] for each in if_known[0]], (_MOMENTS,), if_known[1])
        return found

    def _by_comparing(self, levels: Sequence[Sequence[Premise]]) -> _Compared | None:
        if not self._job.proves or not (found := self._shortcuts.by_comparing(self._goal, *map(terms_of, levels))):
            return None
        is_long = len(list(subterms(self._goal))) > _LONG_GOAL and not self._goal.free <= self._deduction.parameters
        is_final = is_long or set(found[0]) <= set(terms_of(levels[0]))
        return _Compared(self._from_shortcut(found, levels[-1], "a comparison of coefficients"), is_final)

    def _by_form(self, firm: list[Premise], conditions: list[Premise]) -> Finding | None:
        sources = {each.term: each for each in (*conditions, *firm)}
        used = self._shortcuts.by_form(self._goal, terms_of(firm), list(sources)) if self._job.proves else None
        return None if used is None else self._following([sources[each] for each in used], ("bounds on parameters",))

    def _by_terms(self, premises: Sequence[Premise]) -> Finding | None:
        if not self._job.proves or not (found := self._shortcuts.by_terms(self._goal, terms_of(premises))):
            return None
        return self._from_shortcut(found, premises, "the terms of the sums, or the definitions in the step")

    def _from_shortcut(self, found: tuple[list[Term], Set[str]], premises: Sequence[Premise], way: str) -> Finding:
        (used, fixed), sources = found, {each.term: each for each in premises[::-1]}
        return self._following([sources[e] for e in used], (way,), [f"{each} is not random" for each in sorted(fixed)])

    def _in_range(self, premises: Sequence[Premise]) -> Finding | None:
        """With brief attempts and a search of its own, so that it takes no work from the other ways."""
        selections = selections_in_range(self._deduction, self._trials_in_range, premises) if self._job.proves else ()
        return next(filter(None, (self._proved(each, is_brief=True) for each in selections)), None)

    def _from_many(self, offered: list[Premise], firm: list[Premise], conditions: list[Premise]) -> Finding:
        """Among many premises the search may find no point though there is one, and the prover is slow."""
        goal, trials, witnesses = self._goal, self._trials, self._witnesses
        met = witnesses.consistent(sorted(offered, key=lambda each: bool(each.id) and not each.term.free <= goal.free))
        kept = [each for each in offered if each in met]
        unmet = [each for each in firm if each not in kept]
        witness = trials.counterexample(goal, terms_of(kept)) or trials.counterexample(
            goal, terms_of(kept), LONGER_SEARCH
        )
        if not witness and (of_two := trials.with_two_outcomes(goal, terms_of(kept))):
            return self._failing_at_two_outcomes(of_two, kept, unmet)
        if witness := witness or trials.rare_counterexample(goal, terms_of(kept)):
            # The search cannot meet an equation between squares, say, though the prover can use it.
            given = [*firm, *conditions]
            found = (self._by_form(firm, conditions) or self._tried(given) or self._by_terms(given)) if unmet else None
            return found or self._failing(witness, kept, unmet)
        levels = ([each for each in own if each in kept] for own in (firm, [*firm, *conditions]))
        likely = next((each for each in levels if not trials.counterexample(goal, terms_of(each))), kept)
        if found := self._by_form(firm, conditions) or self._tried(likely) or self._tried(kept):
            return found
        if found := self._by_terms(likely) or (None if likely == kept else self._by_terms(kept)):
            return found
        for some in dict.fromkeys(map(tuple, (offered, kept))):
            if witness := trials.counterexample(goal, terms_of(some), _LONG_SEARCH):
                return self._failing(witness, some, [each for each in unmet if each not in some])
        trials.renew()
        if (other := witnesses.but_for_ties(kept) or witnesses.but_for_solvable(offered)) is not None:
            ties = [each for each in firm if each in other.unmet]
            return self._failing(other.witness, other.met, [*unmet, *ties] if other.unmet else [])
        nearest = [trials.nearest(goal, terms_of(each)) for each in (firm, offered)] if self._job.proves else []
        if found := self._first_proved([e for e in offered if e.term in own] for own in nearest):
            return found
        return Finding(Verdict.UNREFUTED, left_to_prove=self._last.left, out_of_time=self._last.out_of_time)

    def _in_general(self) -> Finding | None:
        general = self._shortcuts.in_general(self._goal) if self._job.proves else None
        return None if general is None else self._following([], (f"an instance of {general}",))

    def _vacuity(self) -> Finding | None:
        is_doomed = any(each.is_to_be_contradicted for each in self._deduction.premises)
        own = [each for each in self._deduction.premises if not each.needs and (is_doomed or each.is_stated)]
        if not self._job.proves or self._trials.may_all_hold(terms_of(own)):
            return None
        if not self._trials.proof(TRUTH, terms_of(own), vacuity=True).proof:
            return None
        for each in list(own):
            if self._trials.proof(TRUTH, [e.term for e in own if e is not each], vacuity=True).proof:
                own.remove(each)
        if any(each.is_to_be_contradicted for each in own):
            return (
                None
                if self._goal.free
                else Finding(Verdict.PROVED, premises=_ids(own), proof_lines=("the supposition is contradicted",))
            )
        return (
            Finding(Verdict.VACUOUS, premises=_ids(own), hypotheses_used=tuple(str(e.term) for e in own))
            if all(e.is_stated for e in own)
            else None
        )

    def _tried(self, premises: Sequence[Premise]) -> Finding | None:
        """A proof from these premises, unless a point shows that there is none."""
        goal, trials = self._goal, self._trials
        if trials.counterexample(goal, terms_of(premises)) or not self._job.proves:
            return None
        needed = trials.fewest(goal, terms_of(premises)) if len(premises) > _FEW else terms_of(premises)
        fewer = [each for each in premises if each.term in needed]
        return self._first_proved([fewer, premises] if len(self._attempted) < _MOST_ATTEMPTS else [fewer])

    def _first_proved(self, choices: Iterable[Sequence[Premise]]) -> Finding | None:
        for each in map(tuple, choices):
            if each not in self._attempted and (found := self._proved(each)):
                return found
            self._attempted.add(each)
        return None

    def _proved(self, premises: Sequence[Premise], is_brief: bool = False) -> Finding | None:
        goal, trials = self._goal, self._trials
        cases = cases_of_knowledge(self._deduction, goal, terms_of(premises), trials.indices([goal]))
        for fixed, known in cases:
            given = [*premises, *known]
            self._last = answer = trials.proof(
                goal, terms_of(given), fixed, is_brief=is_brief or (fixed, known) != cases[-1]
            )
            if not answer.proof:
                continue
            used = [each for each in given if any(str(part) in answer.hypotheses for part in conjuncts(each.term))]
            if len(used) < len(given) and (again := trials.proof(goal, terms_of(used), fixed, is_brief=True)).proof:
                given, answer = used, again
            if trials.example(goal, terms_of(given)) is None:
                return None
            names = goal.free.union(*(each.term.free for each in given))
            unsure = sorted(set(fixed) & names & self._deduction.parameters)
            return self._following(given, answer.lines, [f"{each} is not random" for each in unsure])
        return None

    def _following(self, given: Sequence[Premise], lines: tuple[str, ...], more_needs: Sequence[str] = ()) -> Finding:
        reasons = (self._reasons_for(each.term) if each.needs and not each.id else None for each in given)
        given = list(dict.fromkeys(e for each, own in zip(given, reasons, strict=True) for e in own or [each]))
        needs = [*self._deduction.doubts, *(need for each in given for need in each.needs), *more_needs]
        return Finding(
            Verdict.CONDITIONAL if needs else Verdict.PROVED,
            proof_lines=lines,
            hypotheses_used=tuple(str(each.term) for each in given if each.id),
            premises=_ids(given),
            needs=tuple(dict.fromkeys(needs)),
            needs_in_latex=tuple((e.needs[0], latex(e.term)) for e in given if not e.id and _has_only_names(e.term)),
        )

    def _failing(self, witness: Counterexample, premises: Sequence[Premise], unmet: Sequence[Premise] = ()) -> Finding:
        deduction, goal = self._deduction, self._goal
        held = [each for each in unmet if self._witnesses.surely_meets(witness, each)]
        premises, unmet = [*premises, *held], [each for each in unmet if each not in held]
        failing = _unsupported(witness, premises)
        is_exact = all(each.value.denominator == 1 for each in subterms(goal) if isinstance(each, Number))
        is_closed = (
            not goal.free
            and all(each.op != "log" for each in subterms(goal))
            and not deduction.is_supposed
            and is_exact
        )
        is_plain = (
            deduction.may_accuse
            and not deduction.opaque
            and not deduction.doubts
            and not has_means([goal, *terms_of(premises)])
        )
        is_complete = deduction.is_confirmed and len(premises) == len(deduction.premises)
        if is_plain and not deduction.gap and (is_closed or is_complete):
            failing = replace(failing, verdict=Verdict.REFUTED)
        if not self._job.proves:
            return failing
        self._trials.renew()
        self._shortcuts.renew()
        guards = {} if unmet or deduction.is_confirmed else guards_at(deduction, self._trials, premises, witness.point)
        if not all(guards.values()) and failing.verdict != Verdict.REFUTED:  # the witness slips past an earlier step
            within = [*premises, *_conditions(list(guards))]
            if better := self._trials.counterexample(goal, terms_of(within)):
                witness, failing = better, _unsupported(better, premises)
            elif self._trials.may_all_hold(terms_of(within), is_brief=True) and (found := self._tried(within)):
                return found
        if deduction.has_other_norms and not is_on_a_line(witness.point) and failing.verdict != Verdict.REFUTED:
            other = self._trials.rare_counterexample(goal, terms_of(premises))  # on a line, all norms are alike
            if other and is_on_a_line(other.point):
                witness, failing = other, _unsupported(other, premises)
        unmet = self._witnesses.binding(witness, premises, unmet)
        edit = None if len(unmet) > MOST_UNMET else self._edit(witness, premises)
        if edit and unmet:  # the step may follow from those
            whole = self._witnesses.meeting_all(witness, premises, unmet)
            edit, failing = (edit, _unsupported(whole.witness, whole.met)) if whole else (None, failing)
        if failing.verdict == Verdict.REFUTED:
            return replace(failing, edit=str(edit or ""), edited=edit.goal if edit else None)
        bounded = self._in_range(premises) or self._bounded(premises)
        # A fact about one number alone, such as (1 - q)^2 <= 1 - q, is stated for the range in which it holds.
        numbers = goal.free - self._trials.indices([goal])
        is_for_a_range = bounded and len(numbers) == 1 and numbers <= deduction.parameters
        if edit and not (is_for_a_range and edit.slip == Slip.FACTOR):
            needs = bounded.needs if bounded else deduction.doubts
            return replace(failing, verdict=Verdict.SUSPECT, edit=str(edit), edited=edit.goal, needs=needs)
        return bounded or failing

    def _failing_at_two_outcomes(self, witness: Counterexample, met: list[Premise], unmet: list[Premise]) -> Finding:
        """Most edits are sought at one outcome, so for a goal with no means, and without the premises that have."""
        failing = Finding(Verdict.UNSUPPORTED, witness, witness, premises=_ids(met))
        if unmet or not self._job.proves:
            return failing
        self._trials.renew()
        plain = [each for each in met if not has_means([each.term])]
        if not (edit := self._reversal(plain) if has_means([self._goal]) else self._edit_at_one_outcome(plain)):
            return failing
        return replace(failing, verdict=Verdict.SUSPECT, edit=str(edit), edited=edit.goal, needs=self._deduction.doubts)

    def _edit_at_one_outcome(self, premises: list[Premise]) -> Edit | None:
        witness = self._trials.counterexample(self._goal, terms_of(premises), LONGER_SEARCH)
        if not witness:
            premises = [each for each in premises if is_a_sign(each.term)]
            witness = self._trials.counterexample(self._goal, terms_of(premises))
        return self._edit(witness, premises) if witness else None

    def _reversal(self, premises: Sequence[Premise]) -> Edit | None:
        if not self._deduction.may_accuse or self._deduction.doubts or self._job.flagged:
            return None
        if any(isinstance(e, Call) and not any(a.free for a in e.arguments) for e in subterms(self._goal)):
            return None  # a first term is seldom random, and then both ways hold
        signs = [each.term for each in premises if is_a_sign(each.term) and not each.is_guessed]
        return reversed_edit(self._deduction, self._trials, self._shortcuts, signs)

    def _edit(self, witness: Counterexample, premises: Sequence[Premise]) -> Edit | None:
        flagged = self._job.flagged
        if self._deduction.is_stated and not self._goal.free.isdisjoint(self._deduction.opaque):
            return None  # it would be held against another spelling of itself
        if self._deduction.has_other_norms and not is_on_a_line(witness.point):
            return None
        may_accuse = self._deduction.may_accuse or self._deduction.may_lack_a_constant
        if not may_accuse or any(shares_a_side(self._goal, each.term) for each in flagged):
            return None
        return proved_edit(self._deduction, self._trials, self._shortcuts, premises, witness.point, flagged)

    def _bounded(self, premises: Sequence[Premise]) -> Finding | None:
        """A proof with bounds on the parameters, which leave room to spare."""
        goal, parameters = self._goal, self._deduction.parameters
        about_parameters = [each.term for each in premises if not each.id or each.term.free <= parameters]
        for proposed in (
            below_one(goal),
            shared_coefficients(goal, parameters),
            bounds(goal, about_parameters, parameters),
        ):
            strict = [Apply("<", *each.parts) if each.op == "<=" else each for each in proposed]
            given = [*premises, *_conditions(proposed)]
            is_likely = proposed and self._trials.seems_to_follow(goal, terms_of(given))
            if (
                is_likely
                and self._trials.example(goal, [*terms_of(premises), *strict]) is not None
                and (found := self._tried(given))
            ):
                return found
        return None


def _unsupported(witness: Counterexample, premises: Sequence[Premise]) -> Finding:
    used = tuple(str(each.term) for each in premises if each.id)
    return Finding(Verdict.UNSUPPORTED, witness, witness, premises=_ids(premises), hypotheses_used=used)


def _has_only_names(term: Term) -> bool:
    return not any(isinstance(each, Call) for each in subterms(term))


def _ids(premises: Sequence[Premise]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(id for each in premises for id in each.steps or (each.id,) if id))
