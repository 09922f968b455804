"""A paper as nested sections, each of which adds definitions and hypotheses for the claims in it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..core.terms import Term
from .chains import Argument, Chain, Conditions, Hints, named
from .claim import Claim, Proofs, pieces_of
from .readings import assertion_of, joined, reading_of


class Section:
    """A result, or a part of one. Names given to its methods are relative to its id, and so are those in its chains.

    A cited id is looked for here first, and then in each enclosing section.
    """

    def __init__(
        self, id: str, source: str, define: Conditions, assume: Conditions, paper: str, outer: Section | None
    ) -> None:
        self._id, self._source, self._paper, self._outer = id, source, paper, outer
        self._define: list[Term] = [*(outer._define if outer else ()), *(each for each, _ in named(define))]
        self._assume: list[Conditions] = [*(outer._assume if outer else ()), *({n: e} for e, n in named(assume))]
        self._claims: list[Claim] = []
        self._in_paper: list[Claim] = outer._in_paper if outer else []

    def section(self, name: str = "", source: str = "", *, define: Conditions = (), assume: Conditions = ()) -> Section:
        """With no name, it only adds to the setting. A name such as "[printed]" marks all in it as that reading."""
        return Section(self._id_of(name), source or self._source, define, assume, self._paper, self)

    def claim(
        self,
        name: str,
        show: Term | Chain,
        *,
        assume: Conditions = (),
        define: Conditions = (),
        proof: Proofs = (),
        uses: Hints = (),
        hints: Hints = (),
        note: str = "",
        ours: bool = False,
        repairs: Hints = (),
        constants: Iterable[str | Term] | None = None,
    ) -> Claim:
        """With the name "", it has the section's own id."""
        claim = Claim(
            self._id_of(name),
            show=show._with_ids(self._id_of) if isinstance(show, Chain) else show,
            assume=[self._assume, assume],
            define=[self._define, define],
            proof=[each._with_ids(self._id_of) if isinstance(each, Argument) else each for each in pieces_of(proof)],
            uses=uses,
            hints=hints,
            source=self._source,
            note=note,
            ours=ours,
            repairs=repairs,
            constants=constants,
        )
        return self._added(claim)

    def steps(self, chain: Argument, *, ours: bool = False) -> list[Claim]:
        """Each step as a claim of its own, for a chain whose two ends the paper does not state."""
        chain._check()
        claims = []
        for number, link in enumerate(chain._links, 1):
            claim = self.claim(
                f"step-{number}" if link.id is None else link.id,
                link.goal,
                assume=[[{name: each} for each, name in chain._assume], link.given],
                uses=link.uses,
                hints=link.hints,
                note=link.note,
                ours=ours,
            )
            claim._parts = (replace(claim._parts[0], by=link.by),)
            claims.append(claim)
        return claims

    def untested(self, name: str, reason: str) -> Claim:
        """For prose, a result of others, or text that is lost."""
        return self._added(Claim(self._id_of(name), untested=reason, source=self._source))

    def _id_of(self, name: str) -> str:
        return joined(self._id, name)

    def _added(self, claim: Claim) -> Claim:
        sections = [self]
        while outer := sections[-1]._outer:
            sections.append(outer)
        stems = [assertion_of(each._id) for each in sections]
        scopes = [self._id, *stems] if reading_of(self._id) else stems
        claim._origin = replace(claim._origin, paper=self._paper, scopes=tuple(dict.fromkeys(scopes)))
        # The paper holds only claims made directly on it, so a module that imports it does not repeat the others.
        for each in sections[:-1] or sections:
            each._claims.append(claim)
        claim._neighbours = self._in_paper
        self._in_paper.append(claim)
        return claim


class Paper(Section):
    """The outermost section. A lemma module holds the claims of the sections that its top-level names hold."""

    def __init__(self, id: str, title: str, *, define: Conditions = (), assume: Conditions = ()) -> None:
        super().__init__(id, "", define, assume, title, None)
