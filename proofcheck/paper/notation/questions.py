"""What one result asks of the whole paper. Its reading lasts as long as the answers stay the same."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, TypeVar

Question = tuple[str, Hashable]  # its topic, and what it is about
Answer = TypeVar("Answer")


class Questions:
    def __init__(self) -> None:
        self.asked: dict[Question, object] = {}
        self._topics: dict[str, Callable[[Any], Any]] = {}

    def topic(self, name: str, answer: Callable[[Any], Answer]) -> Topic[Answer]:
        self._topics[name] = answer
        return Topic(name, self)

    def ask(self, question: Question) -> Any:
        if question not in self.asked:
            self.asked[question] = self._topics[question[0]](question[1])
        return self.asked[question]

    def have(self, answers: Mapping[Question, object]) -> bool:
        return all(self.ask(question) == answer for question, answer in answers.items())


class Topic(Generic[Answer]):
    """It can be called, or stand for a set."""

    def __init__(self, name: str, questions: Questions) -> None:
        self._name, self._questions = name, questions

    def __call__(self, subject: Hashable) -> Answer:
        return self._questions.ask((self._name, subject))  # type: ignore[no-any-return]

    def __contains__(self, subject: Hashable) -> bool:
        return bool(self(subject))
