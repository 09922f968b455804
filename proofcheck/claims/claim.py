"""Claims, the steps that argue for them, and their place in a paper."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from traceback import walk_stack
from typing import TypeAlias

from ..core.definitions import Definition, reachable
from ..core.inference import Inference
from ..core.shapes import names_sizes
from ..core.statement import Statement
from ..core.terms import ONE, Name, Term, as_term
from ..core.types import Type, expect
from ..errors import BadInput
from ..syntax.latex import latex
from .chains import Argument, Chain, Conditions, Hints, Link, kept, named
from .declarations import Declarations, sides_of
from .equations import gather
from .hints import Citation, Folded, Hint
from .orders import check_constants
from .premises import Deduction, Location
from .statements import inference_for, state
from .undeclared import Undeclared

Proofs: TypeAlias = "Argument | Claim | str | Iterable[Proofs]"

NOTHING = Statement({}, {}, (), ONE > ONE)  # false, so that no slip can pass an untested claim off as proved


@dataclass(frozen=True)
class Step:
    id: str
    statement: Statement
    setting: Statement  # the same, with the names that its hints and steps use too
    by: str = ""
    hints: tuple[Hint, ...] = ()
    uses: tuple[Citation, ...] = ()  # the results that the paper applies here
    parts: tuple[Citation, ...] = ()  # of the paper's proof, where they are claims of their own
    names: Mapping[Term, str] = field(default_factory=dict)  # of hypotheses
    note: str = ""
    untested: str = ""  # why there is no statement
    undeclared: frozenset[str] = frozenset()
    deduction: Deduction | None = None  # if it has premises, or unknown functions
    location: Location | None = None  # in a paper's source
    printed: str = ""

    @property
    def goal(self) -> Term:
        """As it is shown: with the orders and integrals that a paper's statement keeps opaque."""
        exact = self.deduction.exact if self.deduction else None
        return exact.goal if exact and not exact.growing else self.statement.goal


@dataclass(frozen=True)
class Origin:
    source: str = ""
    paper: str = ""
    scopes: tuple[str, ...] = ()  # the ids under which a cited id is looked for first
    is_ours: bool = False
    repairs: tuple[Citation, ...] = ()
    read_as: tuple[tuple[str, str], ...] = ()  # each formula in LaTeX, and the same in the plain syntax
    is_confirmed: bool = True  # a draft's hypotheses are not
    unit: str = ""  # the id of its passage in a paper's source
    result: str = ""  # and of the result that it states or helps to prove
    is_stated: bool = False  # it is of the result's statement
    written_at: Location | None = None  # in a claim file or a lemma module
    bad_input: BadInput | None = None  # why its formulas could not be read


class Claim:
    """An assertion about every value of its free names that meets the hypotheses.

    `show` is a relation, or a Chain, whose ends are then the claim and whose links are its steps. `define` holds
    equations `Eq(m[t], ...)`, as in a claim file. `hints` help the prover: a condition is proved first and then used,
    and a Claim, an id or a `cite` is used once its hypotheses are proved.

    `proof` is the paper's argument: further chains, and Claims or ids for its parts. `uses` are the results that it
    applies. A claim that is `ours`, or that `repairs` others, is not the paper's. One that is `untested` has that
    reason in place of a formula. `note` says how the text was read. `constants` are the names on which the constant
    that an O hides may depend.
    """

    def __init__(
        self,
        id: str,
        *,
        show: Term | Chain | None = None,
        assume: Conditions = (),
        define: Conditions = (),
        proof: Proofs = (),
        uses: Hints = (),
        hints: Hints = (),
        source: str = "",
        note: str = "",
        ours: bool = False,
        repairs: Hints = (),
        untested: str = "",
        constants: Iterable[str | Term] | None = None,
    ) -> None:
        self.id = id
        self.source = source
        self._neighbours: list[Claim] = []  # those of its paper, which it may cite by their ids
        try:
            _check_id(id)
            if (show is None) == (not untested):
                raise BadInput("a claim needs either `show`, or `untested` with the reason why it has no formula")
            repaired = tuple(_citations(repairs))
            self._origin = Origin(source, is_ours=ours or bool(repaired), repairs=repaired, written_at=_caller())
            if show is None and (pieces_of(proof) or kept(uses)):
                raise BadInput("a claim that is untested cannot have a proof", "give it a formula")
            if show is None:
                whole, steps = Step(id, NOTHING, NOTHING, untested=untested), []
            else:
                whole, *steps = _Assembly(assume, define, constants).steps(id, show, proof, uses, hints)
            self._parts: tuple[Step, ...] = (replace(whole, note=note or whole.note), *steps)
        except BadInput as error:
            error.claim = str(id)
            raise

    def __repr__(self) -> str:
        return f"<Claim {self.id}: {self._parts[0].untested or self._parts[0].statement.goal}>"

    def _repr_latex_(self) -> str | None:
        whole = self._parts[0]
        given = r",\ ".join(map(latex, whole.statement.hypotheses))
        rows = [latex(whole.statement.goal), *([rf"\text{{if}}\ {given}"] if given else [])]
        return None if whole.untested else r"$$\begin{gathered}" + r" \\ ".join(rows) + r"\end{gathered}$$"


def _caller() -> Location | None:
    """The line of the user's program that is running."""
    frames = ((frame, line) for frame, line in walk_stack(sys._getframe()) if line)
    outside = (each for each in frames if not each[0].f_globals.get("__name__", "").startswith("proofcheck."))
    return next((Location(frame.f_code.co_filename, line) for frame, line in outside), None)


def parts_of(claim: Claim) -> tuple[Step, ...]:
    """Everything that gets a verdict: the claim itself, then its steps."""
    return claim._parts


def cite(what: Claim | str, *values: Term, over: Sequence[Term | int] | None = None) -> Citation:
    """A claim, a step or one of the prover's laws. Each value is an equation, as in Eq(x, a + b).

    With `over=(s, 1, T)` it is cited for each s from 1 to T.
    """
    span = () if over is None else tuple(map(as_term, over))
    if over is not None and (
        len(span) != 3 or not isinstance(span[0], Name) or span[0].name in span[1].free | span[2].free
    ):
        raise BadInput("`over` needs an index and two limits", "write over=(s, 1, T)")
    claim = what if isinstance(what, Claim) else None
    return Citation(claim.id if claim else _check_id(what), values, claim=claim, over=span)


def folded(*names: Term) -> Folded:
    """A hint that the proof needs no more of these defined sequences than their signs and what is cited about them."""
    if not all(isinstance(each, Name) for each in names):
        raise BadInput("folded takes the names of defined sequences", "pass V, not V[t]")
    return Folded(frozenset().union(*(each.free for each in names)))


def _hints(hints: Hints) -> Iterator[Hint]:
    for each in kept(hints):
        if isinstance(each, Claim | str):
            yield cite(each)
        else:
            yield each if isinstance(each, Citation | Folded) else as_term(each)


def _citations(given: Hints) -> Iterator[Citation]:
    for each in _hints(given):
        if not isinstance(each, Citation):
            raise BadInput(
                "expected a claim or an id, not a formula", "a proof is made of chains and claims", term=each
            )
        yield each


def pieces_of(proof: Proofs) -> list[Argument | Claim | str]:
    if isinstance(proof, Iterable) and not isinstance(proof, str):
        return [piece for each in proof for piece in pieces_of(each)]
    if not isinstance(proof, Argument | Claim | str):
        raise BadInput("a proof is made of chains, claims and ids", "write Chain(a).le(b)")
    return [proof]


@dataclass(frozen=True)
class _Draft:
    """A step whose names have lost their declarations. It can be checked once all of those are known."""

    link: Link
    hints: tuple[Hint, ...]
    uses: tuple[Citation, ...]
    is_shown: bool = False


class _Assembly:
    def __init__(self, assume: Conditions, define: Conditions, constants: Iterable[str | Term] | None) -> None:
        listed = [constants] if isinstance(constants, str | Term) else constants
        self._constants = None if listed is None else list(map(str, listed))
        self._declarations, self._assume = Declarations(), assume
        self._definitions = gather(sides_of(self._declarations.strip(each)) for each, _ in named(define))
        self._names: dict[Term, str] = {}
        self._has_sizes = False

    def steps(self, id: str, show: Term | Chain, proof: Proofs, uses: Hints, hints: Hints) -> tuple[Step, ...]:
        shown, pieces = [show] if isinstance(show, Chain) else [], pieces_of(proof)
        hypotheses = self._assumed([*named(self._assume), *(each for chain in shown for each in chain._assume)])
        goal = self._declarations.strip(show._ends() if isinstance(show, Chain) else as_term(show))
        links = [replace(self._draft(link), is_shown=True) for chain in shown for link in chain._links]
        # A step of the shown chain is about the same names as the claim, so one witness can be read against all.
        shared = frozenset().union(*(each.link.goal.free for each in links))
        # A chain of one link is the claim.
        drafts, own = (links, []) if len(links) > 1 else ([], links)
        drafts = [*drafts, *self._drafts_of(pieces)]
        whole = self._draft(Link(goal, hints=hints, uses=uses))

        self._has_sizes = self._names_sizes([whole, *drafts, *own], hypotheses)
        steps = self._own_steps(id, drafts, whole.hints, hypotheses, shared)
        for each in own:
            whole = _Draft(each.link, (*whole.hints, *each.hints), (*whole.uses, *each.uses))
        in_steps = [term for each in drafts for term in (each.link.goal, *each.link.given)]
        parts = tuple(cite(each) for each in pieces if not isinstance(each, Argument))
        own_step = replace(self._step(id, whole, hypotheses, shared, in_steps), parts=parts)
        Undeclared([goal, *in_steps], hypotheses, self._inference).check()
        check_constants(self._constants or (), {*own_step.setting.names, *self._declarations.variables})
        return own_step, *steps

    def _names_sizes(self, drafts: list[_Draft], hypotheses: list[Term]) -> bool:
        """If one step or hint does, they all do, so that each can use the others."""
        hints = [hint for each in drafts for hint in each.hints if not isinstance(hint, Folded)]
        terms = [*hypotheses, *(term for each in drafts for term in (each.link.goal, *each.link.given))]
        terms += [each for each in hints if isinstance(each, Term)]
        typed = self._inference
        used = reachable((name for each in (*terms, *hints) for name in each.free), typed.definitions)
        parts = [each for name, each in (*typed.variables.items(), *typed.definitions.items()) if name in used]
        bodies = [body for each in parts if isinstance(each, Definition) for body in each.bodies]
        return any(map(names_sizes, (*parts, *bodies, *map(typed, terms))))

    def _drafts_of(self, pieces: Iterable[object]) -> Iterator[_Draft]:
        for chain in (each for each in pieces if isinstance(each, Argument)):
            chain._check()
            local = self._assumed(chain._assume)
            yield from (self._draft(replace(link, given=(*local, *link.given))) for link in chain._links)

    def _own_steps(
        self, id: str, drafts: list[_Draft], hints: Iterable[Hint], given: list[Term], shared: Set[str]
    ) -> list[Step]:
        ids = [f"{id}/step-{k}" if e.link.id is None else _check_id(e.link.id) for k, e in enumerate(drafts, 1)]
        # The claim's hints serve its steps too.
        inherited = [each for each in hints if not isinstance(each, Citation) or not _names_any(each.id, ids)]
        return [
            self._step(id, replace(each, hints=(*inherited, *each.hints)), given, shared if each.is_shown else set())
            for id, each in zip(ids, drafts, strict=True)
        ]

    @property
    def _inference(self) -> Inference:
        return inference_for(tuple(self._declarations.variables.values()), tuple(self._definitions.values()))

    def _assumed(self, conditions: Iterable[tuple[Term, str]]) -> list[Term]:
        stripped = [(self._declarations.strip(each), name) for each, name in conditions]
        self._names |= {each: name for each, name in stripped if name}
        return [each for each, _ in stripped]

    def _draft(self, link: Link) -> _Draft:
        declarations = self._declarations
        return _Draft(
            replace(link, goal=declarations.strip(link.goal), given=tuple(map(declarations.strip, link.given))),
            tuple(map(declarations.hint, _hints(link.hints))),
            tuple(map(declarations.cited, _citations(link.uses))),
        )

    def _step(self, id: str, draft: _Draft, given: list[Term], also_free: Set[str], more: Iterable[Term] = ()) -> Step:
        declared, definitions, link = self._declarations.variables, self._definitions, draft.link
        names = frozenset(also_free).union(*(each.free for each in more))
        for hint in (*draft.hints, *draft.uses):
            if isinstance(hint, Folded):
                _check_folded(hint, definitions)
                continue
            if isinstance(hint, Term):
                state(hint, given, declared, definitions, constants=self._constants)
            else:
                _check_values(hint, self._inference)
            names |= hint.free
        hypotheses = [*given, *link.given]
        statement = state(link.goal, hypotheses, declared, definitions, also_free, self._has_sizes, self._constants)
        known = statement.variables.keys() | statement.definitions.keys()
        setting = (
            statement
            if names <= known
            else state(link.goal, hypotheses, declared, definitions, names, self._has_sizes, self._constants)
        )
        called = {
            typed: self._names[e] for e, typed in zip(hypotheses, statement.hypotheses, strict=True) if e in self._names
        }
        step = Step(id, statement, setting, link.by, draft.hints, draft.uses, names=called, note=link.note)
        return replace(
            step,
            undeclared=frozenset(
                n for n, each in statement.variables.items() if n not in declared and each.type is Type.REAL
            ),
        )


def _names_any(cited: str, ids: Iterable[str]) -> bool:
    return any(id == cited or id.endswith(f"/{cited}") for id in ids)


def _check_folded(hint: Folded, definitions: Mapping[str, Definition]) -> None:
    for name in sorted(hint.names):
        if name not in definitions or not definitions[name].is_sequence:
            raise BadInput(f"{name} is not a defined sequence", "only those can be left folded", term=Name(name))


def _check_values(citation: Citation, typed: Inference) -> None:
    index = [each.name for each in citation.over[:1] if isinstance(each, Name)]
    for limit in citation.over[1:]:
        expect(typed(limit), Type.REAL)
    for value in citation.values.values():
        for body in value.bodies:
            given = typed(body, {each: Name(each, Type.INT) for each in (*index, *value.parameters)})
            expect(given, Type.BOOL if given.type is Type.BOOL else Type.VALUE)


def _check_id(id: object) -> str:
    if not isinstance(id, str) or not id.strip():
        raise BadInput("an id must be some text", 'for example "lemma-1"')
    return id
