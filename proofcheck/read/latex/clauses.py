"""The statements in a list, whose commas may also separate the names in a, b > 0 or the numbers in t = 1, ..., T."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from .names import as_name
from .nodes import LINKS, Node, ambiguity, has_kind
from .reading import lone_factor


@dataclass(frozen=True)
class Clause:
    links: tuple[str, ...]  # the kinds of the tokens before it
    node: Node
    heads: tuple[Node, ...] = ()  # further subjects, before its first side
    tails: tuple[Node, ...] = ()  # and after its last

    @property
    def whole(self) -> Node:
        parts = (*self.heads, self.node, *self.tails)
        return Node("clause", "", parts[0].start, parts[-1].end, parts)

    @property
    def quantifier(self) -> str:
        return "ForAll" if "FORALL" in self.links else "Exists" if "EXISTS" in self.links else ""


def is_dots(node: Node) -> bool:
    return (atom := node.atom) is not None and (atom.kind, atom.text) == ("MARK", "dots")


def is_subject(node: Node) -> bool:
    return (factor := lone_factor(node)) is not None and as_name(factor) is not None


def _phrases(run: Node) -> list[Clause]:
    phrases: list[Clause] = []
    links: list[str] = []
    for each in run.parts:
        if each.kind in LINKS:
            links.append(each.kind)
        else:
            phrases.append(Clause(tuple(links), each))
            links = []
    return phrases


def _end_of_list(phrases: Sequence[Clause], at: int) -> int:
    """The last phrase of a list such as a, b, c > 0."""
    while phrases[at].node.kind == "terms" and at + 1 < len(phrases) and phrases[at + 1].links == ("COMMA",):
        at += 1
    return at


def with_range_unbracketed(run: Node) -> Node:
    """A statement that ends in (t = 1, ..., T) or (\\forall t \\in [T]), as if those brackets were not there."""
    if len(run.parts) != 3 or run.parts[1].kind not in ("BREAK", "COMMA"):
        return run
    if not (bracket := run.parts[2].fenced_by("(")) or bracket.parts[-1].text != "(" or not bracket.phrases:
        return run
    inside = bracket.parts[1].parts
    is_range = has_kind(inside[:1], "FORALL") or (inside[0].kind == "chain" and any(map(is_dots, bracket.phrases)))
    return replace(run, parts=(*run.parts[:2], *inside)) if is_range else run


def clauses_of(run: Node, random: Set[str] = frozenset()) -> list[Clause]:
    """`random` are the random names, if the run is an event."""
    phrases, found = _phrases(run), list[Clause]()
    at = 0
    while at < len(phrases):
        end = _end_of_list(phrases, at)
        first, nodes = phrases[at], [each.node for each in phrases[at : end + 1]]
        goes_on = bool(found) and first.links == ("COMMA",) and found[-1].node.kind == "chain" and not found[-1].tails
        dots = next((k for k, each in enumerate(nodes[:-1]) if is_dots(each)), None)
        if goes_on and dots is not None and nodes[dots + 1].kind == "terms":
            found[-1], end = replace(found[-1], tails=tuple(nodes[: dots + 2])), at + dots + 1
        elif goes_on and all(map(is_subject, nodes)):
            found[-1] = replace(found[-1], tails=tuple(nodes))
        elif all(is_subject(each) or is_dots(each) for each in nodes[:-1]):
            found.append(Clause(first.links, nodes[-1], heads=tuple(nodes[:-1])))
            if goes_on and not (len(nodes) == 1 and _are_two_events(found[-2].node, nodes[0], random)):
                _refuse_shared_bounds(found[-2].node, nodes)
        else:
            found, end = [*found, first], at
        at = end + 1
    return found


def _are_two_events(before: Node, after: Node, random: Set[str]) -> bool:
    """In X > a, Y > b each relation has its own random side, so a and Y are no list."""
    if len(before.parts) != 3 or after.kind != "chain" or len(after.parts) != 3:
        return False
    sides = [not each.letters.isdisjoint(random) for each in (*before.parts[::2], *after.parts[::2])]
    return sides in ([True, False, True, False], [False, True, False, True])


def _refuse_shared_bounds(before: Node, nodes: Sequence[Node]) -> None:
    """0 < a, b < 1 may put both bounds on each name, or one on each."""
    after = nodes[-1]
    if after.kind == "chain" and is_subject(before.parts[-1]) and is_subject(after.parts[0]):
        signs = {before.parts[-2].text[0], after.parts[1].text[0]}
        if signs in ({"<"}, {">"}) and before.parts[-1].spelling != after.parts[0].spelling:
            readings = "both bounds for each name", "two separate conditions"
            raise ambiguity(readings, r"write a, b \in (0, 1), or join them with \text{ and }", before, after)
