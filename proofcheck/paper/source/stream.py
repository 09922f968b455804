"""The tokens that are still to be read, taken as TeX takes a command's arguments."""

from __future__ import annotations

from collections.abc import Sequence

from .files import TexToken

END_OF_FILE = "\\end of file"  # which no argument reaches past


def spelled(tokens: Sequence[TexToken]) -> str:
    return "".join(each.text for each in tokens).strip()


class Stream:
    def __init__(self) -> None:
        self._pending: list[TexToken] = []  # the next one last

    def __bool__(self) -> bool:
        return bool(self._pending)

    def push(self, tokens: Sequence[TexToken]) -> None:
        self._pending += reversed(tokens)

    def pop(self) -> TexToken:
        return self._pending.pop()

    @property
    def ahead(self) -> str:
        """The next token that is not a space."""
        return next((each.text for each in reversed(self._pending) if not each.text.isspace()), "")

    def skip(self, text: str) -> bool:
        if is_next := self.ahead == text:
            while self.pop().text != text:
                pass
        return is_next

    def until(self, end: str) -> list[TexToken]:
        """The tokens up to the first `end` outside braces, which is dropped."""
        taken, depth = list[TexToken](), 0
        while self._pending[-1].text != END_OF_FILE:
            token = self.pop()
            if not depth and token.text == end:
                break
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return taken

    def argument(self) -> list[TexToken]:
        if self.skip("{"):
            return self.until("}")
        if self.ahead in (END_OF_FILE, "}"):
            return []
        while (token := self.pop()).text.isspace():
            pass
        if token.text.isalnum() and len(token.text) > 1:
            self.push([token._replace(text=token.text[1:], at=token.at + 1)])
            return [token._replace(text=token.text[0])]
        return [token]

    def optional(self) -> list[TexToken] | None:
        return self.until("]") if self.skip("[") else None

    def word(self) -> list[TexToken]:
        """The tokens up to the next space."""
        taken = self.argument()
        while (text := self._pending[-1].text) != END_OF_FILE and not text.isspace():
            taken.append(self.pop())
        return taken
