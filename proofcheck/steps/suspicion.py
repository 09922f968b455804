"""Whether a step that fails at a point is a slip: some small edit is proved, and no unread fact is likelier."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, product

from ..certify.judge import Outcome
from ..claims.premises import OPTIMALITY, Deduction, Premise, is_a_reading
from ..core.points import Point
from ..core.terms import ZERO, Apply, Number, Term, addends
from ..core.traverse import rewrite, subterms
from .candidates import is_open_to_edits, likely_edits, parameters_beside, shifted_lone_terms
from .combination import with_names_for_sizes
from .constants import solved_edits, tightening_edits
from .copying import is_about_squares, lost_terms, weaker_relations, wrong_vectors
from .edits import Edit, Slip
from .excuses import follows_if_a_sum_reaches_further, follows_without_a_guard, is_beyond_earlier_steps, may_explain
from .fairness import is_explicable, is_explicable_in_place, is_fair
from .guards import guards_at
from .known import cases_of_knowledge
from .leaves import shared_addends
from .means import events_in
from .shortcuts import Shortcuts
from .signs import is_a_sign
from .stray_indices import stray_indices
from .tightness import Tightness
from .trials import Trials

_MOST_SEARCHES = 30
_MOST_PROOFS = 6
_FEW_PROOFS = 2
_MOST_EXACT = 12  # edits, which are one coefficient in several spellings
_FEW_PREMISES = 1
_MOST_REARRANGED = 2  # earlier steps
_MOST_SUMS = 60  # edits that are tried as sums of the premises
_NEARLY = 10  # a mended inequality's slack must be this many times less than its sides, and than the printed failure
_FAILING = {"<": ">", "<=": ">", ">": "<", ">=": "<"}


def proved_edit(
    deduction: Deduction,
    trials: Trials,
    shortcuts: Shortcuts,
    premises: Sequence[Premise],
    witness: Point,
    flagged: Sequence[Premise] = (),
) -> Edit | None:
    """The witness meets the premises, but maybe not the `flagged` steps."""
    if (edit := _EditSearch(deduction, trials, shortcuts, premises, witness, bool(flagged)).best()) is None:
        return None
    trials.renew()  # to a search that is spent, anything seems to follow
    all_read = [each.term for each in premises]
    is_explained = (
        follows_without_a_guard(trials, deduction.goal, all_read, witness)
        or follows_if_a_sum_reaches_further(trials, deduction.goal, all_read)
        or may_explain(trials, deduction.goal, flagged, all_read)
    )
    if deduction.goal.op in ("<", ">") and edit.slip != Slip.RELATION:  # only its strictness may be wrong
        weak = Apply(f"{deduction.goal.op}=", *deduction.goal.parts)
        is_explained = is_explained or trials.holds(weak, witness, all_read)
    return None if is_explained else edit


def reversed_edit(deduction: Deduction, trials: Trials, shortcuts: Shortcuts, signs: Sequence[Term]) -> Edit | None:
    """For a step that fails only at two outcomes, as Jensen's inequality does when it is the wrong way round."""
    if deduction.goal.op not in _FAILING:
        return None
    edits = (each for each in likely_edits(deduction, signs) if each.slip == Slip.RELATION)
    edit = next((each for each in edits if _is_proved(trials, shortcuts, deduction, each.goal, signs)), None)
    # With more known under the mean, it may hold both ways.
    return None if edit is None or _is_proved(trials, shortcuts, deduction, deduction.goal, signs) else edit


class _EditSearch:
    def __init__(
        self,
        deduction: Deduction,
        trials: Trials,
        shortcuts: Shortcuts,
        premises: Sequence[Premise],
        witness: Point,
        is_after_flagged: bool,
    ) -> None:
        self._deduction, self._goal, self._trials, self._shortcuts = deduction, deduction.goal, trials, shortcuts
        self._premises, self._witness, self._is_after_flagged = premises, witness, is_after_flagged
        self._all_read = [each.term for each in premises]
        # A sign that is only proposed counts where the goal has dropped the term, as a telescoping sum does its last.
        own = set(subterms(self._goal))
        usable = (
            e for e in premises if e.id or e.term.op != ">=" or (e.term.parts[1] == ZERO and e.term.parts[0] not in own)
        )
        self._hypotheses = [each.term for each in usable if not each.is_guessed]
        ranges = [each for each, holds in guards_at(deduction, trials, premises, witness).items() if holds]
        self._hypotheses += ranges
        self._sure = set(ranges) | {
            each.term
            for each in premises
            if all(map(is_a_reading, each.needs))
            or not each.id
            or each.id in each.needs
            or _is_in_scope(deduction, each)
        }
        self._likely = list(likely_edits(deduction, self._hypotheses))
        self._shifted = shifted_lone_terms(deduction, self._hypotheses)
        self._shifted += stray_indices(deduction, trials.indices(list(subterms(self._goal))))
        self._is_open = is_open_to_edits(deduction, self._hypotheses)
        self._mends: dict[Term, bool] = {}
        # A side that an earlier step reached by an identity has no slip in it.
        links = (e.term for e in premises if e.steps and e.term.op == "==" and e.term.parts[1] in self._goal.parts[:1])
        self._sound_sides = {each.parts[1] for each in links if trials.seems_to_follow(each, [])}

    def best(self) -> Edit | None:
        if self._deduction.may_lack_a_constant:
            return None if self._deduction.has_a_reason_in_words else self.of_a_chance()
        exact = self.exact()
        if exact and exact.slip == Slip.TERM and self._goal.op == "==":  # a constant is the smaller change
            constants = (each for each in self._likely if each.slip == Slip.CONSTANT)
            exact = self._first_sharp(constants, self._all_read, lambda _: self._given(True), _FEW_PROOFS) or exact
        # A constant that is solved for reads better than one constant times another.
        is_best = exact is not None and not _scales_by_a_number(exact)
        return exact if is_best else self.tight() or exact or self.plain() or self.sharp() or self.substituted()

    def of_a_chance(self) -> Edit | None:
        """A constant after which a bound on a probability is just what one stated result or step gives."""
        events, given = events_in(self._goal), self._given(is_strict=False)
        signs = list(filter(is_a_sign, given))
        bounds = [e.term for e in self._premises if e.steps and e.term in given and events_in(e.term)]
        listed = (e for e in self._likely if e.slip == Slip.CONSTANT and events_in(e.goal) == events)
        for edit, bound in product(self._mending(listed), bounds if self._goal.op != "==" else ()):
            stated = bound.parts[-1] if bound.op == "or" else bound
            if _is_the_same_bound(self._trials, edit.goal, stated, signs) and self._proves(edit, [bound, *signs]):
                return edit
        return None

    def exact(self) -> Edit | None:
        """An edit after which the step has the very coefficients of a sum of its premises."""
        given = self._given(is_strict=True)
        listed = (each for each in self._likely if not is_explicable_in_place(self._deduction, each))
        exact = self._mending(self._shortcuts.comparer(given).exact_edits(self._goal, listed))
        shortest = sorted(islice(exact, _MOST_EXACT), key=lambda each: len(str(each.goal)))
        return next((each for each in shortest[:_FEW_PROOFS] if self._proves(each, given)), None)

    def tight(self) -> Edit | None:
        """An edit after which the step is just what its premises add up to. An unread fact seldom does that."""
        deduction, is_strict = self._deduction, self._is_strict(None)
        listed = [*self._likely, *self._shifted]
        tightness = Tightness(deduction, self._given(is_strict), self._trials.seed)
        if not (listed or self._is_open) or not tightness.is_possible:
            return None

        def mending(edits: Iterable[Edit]) -> Iterator[Edit]:
            return self._mending(each for each in edits if not is_explicable_in_place(deduction, each))

        solved = tightening_edits(tightness, self._goal, self._likely, parameters_beside(deduction, self._hypotheses))
        copied = [*weaker_relations(deduction), *lost_terms(deduction, self._premises)] if self._is_open else []
        listed += [each for each in wrong_vectors(deduction) if is_fair(deduction, each)] if self._is_open else []
        edits = chain(
            islice(mending(listed), _MOST_SUMS),
            mending(each for each in solved if is_fair(deduction, each)),
            (each for each in mending(copied) if tightness.has_no_slack(each.goal)),
        )
        tight = (each for each in edits if tightness.is_tight(each.goal))
        return next((e for e in islice(tight, _FEW_PROOFS) if self._proves(e, self._given(self._is_strict(e)))), None)

    def plain(self) -> Edit | None:
        """An edit after which the step needs no premise but signs. With so few, the search is seldom wrong."""
        deduction = self._deduction
        signs = list(filter(is_a_sign, self._given(is_strict=True)))
        is_few = len(self._hypotheses) <= len(signs) + _FEW_PREMISES
        if is_few and not is_about_squares(self._goal) and not self._shifted:
            return None
        weaker = weaker_relations(deduction) if self._is_open and is_about_squares(self._goal) else []
        return self._first_sharp([*self._fair(), *weaker, *self._shifted], signs, lambda _: signs, _FEW_PROOFS)

    def sharp(self) -> Edit | None:
        return self._first_sharp(self._fair(), self._all_read, lambda e: self._given(self._is_strict(e)), _MOST_PROOFS)

    def substituted(self) -> Edit | None:
        """An equals sign over which a term gives way to the bound that an earlier step has for it."""
        if self._deduction.has_a_reason_in_words:
            return None
        trials, signs = self._trials, list(filter(is_a_sign, self._hypotheses))
        weaker = list(self._mending(weaker_relations(self._deduction))) if self._is_open else []
        earlier = (e.term for e in self._premises if e.steps and not e.is_guessed and e.term.op in ("<=", ">="))
        terms = set(subterms(self._goal.parts[0])) - set(subterms(self._goal.parts[1]))
        for bound in (each for each in earlier if weaker and each.parts[0] in terms and each.parts[1].free):
            attained = [Apply("==", *bound.parts), *signs]
            if trials.seems_to_follow(self._goal, attained) and trials.may_all_hold(attained):
                return next((each for each in weaker if self._proves(each, [bound, *signs])), None)
        return None

    def _fair(self) -> Iterator[Edit]:
        listed = [each for each in self._likely if not is_explicable(self._deduction, each)]
        solved = solved_edits(self._trials, self._goal, listed, self._witness)
        return chain(listed, (each for each in solved if is_fair(self._deduction, each)))

    def _first_sharp(
        self, edits: Iterable[Edit], met: list[Term], given_to: Callable[[Edit], list[Term]], proofs: int
    ) -> Edit | None:
        """It is sharp at a point at which `met` hold."""
        trials, points, searches = self._trials, list[Point](), 0
        is_plain = all(map(is_a_sign, met))
        for edit in self._mending(edits):
            given = given_to(edit)
            if not all(trials.holds(edit.goal, each, given) for each in reversed(points)):
                continue
            if (searches := searches + 1) > _MOST_SEARCHES or not proofs:
                break
            if found := trials.counterexample(edit.goal, given):
                points += [found.point] if is_plain or given == self._hypotheses else []
            elif _is_sharp(trials, self._goal, edit, met, self._witness) or (
                not is_plain and _is_exact(trials, self._deduction, edit, self._premises)
            ):
                proofs -= 1
                if self._proves(edit, given):
                    return edit
        return None

    def _mending(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Those that hold at the witness."""
        for edit in edits:
            # An inequality that is a premise at the next index is what an induction shows.
            is_induction = edit.slip == Slip.INDEX and edit.goal.op != "==" and edit.goal in self._all_read
            if is_induction or not self._sound_sides <= set(edit.goal.parts):
                continue
            if not self._is_after_flagged or is_beyond_earlier_steps(self._goal, edit):
                if edit.goal not in self._mends:
                    self._mends[edit.goal] = self._trials.holds(edit.goal, self._witness, self._all_read)
                if self._mends[edit.goal]:
                    yield edit

    def _is_strict(self, edit: Edit | None) -> bool:
        """Whether it must be proved without the premises that may not be in force."""
        is_reversed = edit is not None and edit.slip == Slip.RELATION and not self._deduction.is_against_its_chain
        return self._deduction.is_stated or is_reversed or (self._is_after_flagged and self._goal.op != "==")

    def _given(self, is_strict: bool) -> list[Term]:
        return [each for each in self._hypotheses if each in self._sure or not is_strict]

    def _proves(self, edit: Edit, given: Sequence[Term]) -> bool:
        if _only_gives_a_sign(self._trials, edit, given, self._witness) or self._has_a_term_to_spare(edit, given):
            return False
        given = [each for each in given if each not in self._links_before(edit)]
        return _is_proved(self._trials, self._shortcuts, self._deduction, edit.goal, given)

    def _links_before(self, edit: Edit) -> set[Term]:
        """Those by which the edit leads back to where its chain came from, as chains that prove an equation do."""
        is_reversed = edit.slip == Slip.RELATION and not self._deduction.is_against_its_chain
        is_rewritten = edit.slip != Slip.RELATION and (edit.slip == Slip.TERM or shared_addends(self._goal))
        if not (is_rewritten if self._goal.op == "==" else is_reversed):
            return set()
        return {e.term for e in self._premises if e.steps and e.term.parts[1:] == self._goal.parts[:1]}

    def _has_a_term_to_spare(self, edit: Edit, given: Sequence[Term]) -> bool:
        """With another index it is another inequality, if that has no use for a constant term of the printed one."""
        if edit.slip != Slip.INDEX or edit.goal.op not in _FAILING:
            return False
        constants = self._deduction.parameters | self._trials.indices([edit.goal])
        terms = addends(edit.goal.parts["<" in edit.goal.op])
        spare = (each for each in terms[1:] if each.op != "neg" and each.free and each.free <= constants)
        return any(self._trials.seems_to_follow(rewrite(edit.goal, {each: ZERO}.get), given) for each in spare)


def _is_the_same_bound(trials: Trials, one: Term, other: Term, signs: Sequence[Term]) -> bool:
    if one.op != other.op or one.op not in _FAILING:
        return False
    return all(trials.seems_to_follow(Apply("==", *each), signs) for each in zip(one.parts, other.parts, strict=True))


def _is_in_scope(deduction: Deduction, premise: Premise) -> bool:
    """A law of the step's own terms, or an earlier step of the proof, unless that may belong to another case."""
    if premise.id.endswith(OPTIMALITY):
        return True
    return bool(premise.steps) and not deduction.is_stated and not any(e.endswith("holds here") for e in premise.needs)


def _scales_by_a_number(edit: Edit) -> bool:
    return edit.slip == Slip.FACTOR and edit.old in edit.new.parts and any(not each.free for each in edit.new.parts)


def _only_gives_a_sign(trials: Trials, edit: Edit, given: Sequence[Term], witness: Point) -> bool:
    """A square is not negative, and an unread fact may say as much of its base."""
    if edit.slip != Slip.POWER or edit.goal.op == "==" or edit.new.op != "**" or edit.old.op in ("norm", "Abs"):
        return False
    if edit.old.free <= witness.keys() and trials.holds(edit.old >= ZERO, witness):
        return False
    unsigned = rewrite(edit.goal, {edit.new: Apply("Abs", edit.old)}.get)
    return trials.holds(unsigned, witness, given) and trials.seems_to_follow(unsigned, given)


def _is_proved(trials: Trials, shortcuts: Shortcuts, deduction: Deduction, goal: Term, given: Sequence[Term]) -> bool:
    if shortcuts.in_general(goal) is not None or shortcuts.by_comparing(goal, given):
        return True
    if shortcuts.by_combining(goal, given) is not None or shortcuts.by_moments(goal, given) is not None:
        return True
    if shortcuts.by_moments_if_known(goal, given):
        return True
    for few in (*islice(trials.near_reasons(goal, given), 2), trials.fewest(goal, given)):
        fixed, known = cases_of_knowledge(deduction, goal, few, trials.indices([goal]))[-1]
        own = [*few, *(each.term for each in known)]
        if trials.proof(goal, own, deduction.parameters.union(fixed)).proof and trials.example(goal, own) is not None:
            return True
    return shortcuts.by_terms(goal, given) is not None


def _is_exact(trials: Trials, deduction: Deduction, edit: Edit, premises: Sequence[Premise]) -> bool:
    """Whether the mended step is just what the premises add up to, in a paper of which all was read.

    The search seldom meets an equation between squares, so each square, product and mean is taken as an unknown number.
    """
    if not deduction.unread.isdisjoint(deduction.goal.free) or not deduction.goal.free.isdisjoint(deduction.opaque):
        return False
    hypotheses = [each.term for each in premises if not each.needs or not each.id]
    # It may be one earlier step, summed or rearranged.
    earlier = [e.term for e in premises if e.steps and not e.needs and e.term.op != "ForAll"]
    earlier = [each for each in earlier if _has_sums(each) == _has_sums(deduction.goal)]
    signs = list(filter(is_a_sign, hypotheses))
    for each in earlier[:_MOST_REARRANGED] if edit.slip != Slip.RELATION else ():
        follows = trials.seems_to_follow(edit.goal, [each, *signs]) and not trials.seems_to_follow(edit.goal, signs)
        if follows and _is_attained(trials, deduction.goal, edit.goal, [each, *signs]):
            return True
    (printed, mended, *given), signs = with_names_for_sizes([deduction.goal, edit.goal], hypotheses)
    is_from_premises = trials.seems_to_follow(mended, [*given, *signs]) and not trials.seems_to_follow(
        mended, [*filter(is_a_sign, given), *signs]
    )
    return printed.op in _FAILING and is_from_premises and _is_attained(trials, printed, mended, [*given, *signs])


def _is_sharp(trials: Trials, goal: Term, edit: Edit, hypotheses: Sequence[Term], witness: Point) -> bool:
    """Weakening makes any inequality true. A mended one can hold with equality where the printed one fails."""
    if goal.op == "==" or edit.slip == Slip.RELATION:  # and it is not just that both sides vanish
        nonzero = Apply("!=", edit.goal.parts[1], ZERO)
        is_shown = ZERO in goal.parts or trials.judged(nonzero, (), witness).outcome == Outcome.HOLDS
        return is_shown or trials.may_all_hold([*hypotheses, nonzero])
    is_scaled = edit.slip == Slip.FACTOR and edit.new.type.is_number and edit.new.free <= edit.goal.free
    visible = [Apply("!=", edit.new, ZERO)] if is_scaled else []  # a factor of 0 would mend anything
    return _is_attained(trials, goal, edit.goal, [*hypotheses, *visible])


def _is_attained(trials: Trials, printed: Term, mended: Term, hypotheses: Sequence[Term]) -> bool:
    closed = list(map(_closed, hypotheses))
    failing = Apply(_FAILING[printed.op], *printed.parts) if printed.op in _FAILING else ~printed
    is_attained = trials.may_all_hold([*closed, Apply("==", *mended.parts), failing])
    # The search seldom meets an equation between squares.
    if not is_attained and printed.op in _FAILING and all(each.type.is_number for each in mended.parts):
        size = Apply("+", *(Apply("Abs", each) for each in mended.parts))
        near = [Number(_NEARLY) * _slack(mended) <= each for each in (-_slack(printed), size)]
        is_attained = trials.may_all_hold([*hypotheses, failing, *near])
    return is_attained and not _is_an_identity(trials, mended, hypotheses)


def _closed(hypothesis: Term) -> Term:
    """With equality allowed, but not in a sign."""
    if hypothesis.op == "or":
        return hypothesis.with_parts(*hypothesis.parts[:-1], _closed(hypothesis.parts[-1]))
    is_strict = hypothesis.op in ("<", ">") and ZERO not in hypothesis.parts
    return Apply(f"{hypothesis.op}=", *hypothesis.parts) if is_strict else hypothesis


def _is_an_identity(trials: Trials, inequality: Term, hypotheses: Sequence[Term]) -> bool:
    """Then the edit only undoes the bound that the step is there for."""
    # A chain may write <= where its rules give ==, but nobody claims a sign for what they make 0.
    rules = [each for each in hypotheses if each.op == "==" and ZERO in inequality.parts]
    is_strict_somewhere = trials.may_all_hold([*rules, Apply("!=", *inequality.parts)])
    return not is_strict_somewhere and not trials.with_two_outcomes(Apply("==", *inequality.parts), rules)


def _slack(inequality: Term) -> Term:
    small, large = inequality.parts[:: 1 if "<" in inequality.op else -1]
    return large - small


def _has_sums(term: Term) -> bool:
    return any(each.op == "Sum" for each in subterms(term))
