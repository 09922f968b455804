"""Finding and reading the claims that the user's paths name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..claims.claim import Claim, parts_of
from ..errors import BadInput, nearest
from .claim_file import read_claim_file
from .lemma_module import read_lemma_module

SIDE_FILE = ".proofcheck.toml"  # the end of its name, beside a paper

_READERS = {".toml": read_claim_file, ".py": read_lemma_module}
_PROJECT_FILES = ("pyproject.toml", "ruff.toml", "setup.py", "conftest.py")
_REPLAY_SCRIPTS = "*_files/replay-*.py"  # of a report


def claim_files(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from _in_folder(path)
    elif path.exists():
        yield path
    else:
        neighbours = [each.name for each in path.parent.glob("*") if each.suffix in _READERS or each.is_dir()]
        hint = f"the nearest is {path.with_name(nearest(path.name, neighbours))}" if neighbours else "check the path"
        raise _in(path, BadInput("no such file or folder", hint))


def _in_folder(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(
            name for name in folders if _is_listed(name) and not Path(root, name, "pyvenv.cfg").exists()
        )
        for file in (Path(root, name) for name in sorted(files) if _is_listed(name)):
            if file.suffix.lower() in _READERS and not file.absolute().match(_REPLAY_SCRIPTS):
                yield file


def _is_listed(name: str) -> bool:
    return not name.startswith((".", "_")) and name not in _PROJECT_FILES and not name.endswith(SIDE_FILE)


def read_file(path: Path) -> list[Claim]:
    try:
        if path.name.endswith(SIDE_FILE):
            raise BadInput("this is a paper's side file", "name the paper, and it is read with it")
        if path.suffix.lower() not in _READERS:
            raise BadInput(
                "this is neither a claim file nor a lemma module",
                "their names end in .toml and .py, and a paper's in .tex",
            )
        claims = _READERS[path.suffix.lower()](path)
        refuse_duplicate_ids(claims)
    except OSError as error:
        raise _in(path, BadInput(f"the file cannot be read: {error.strerror}")) from None
    except BadInput as error:
        raise _in(path, error) from None
    for claim in claims:
        if claim._origin.bad_input:
            _in(path, claim._origin.bad_input)
    return claims


def refuse_duplicate_ids(claims: Iterable[Claim]) -> None:
    seen: set[str] = set()
    for claim in claims:
        for part in parts_of(claim):
            if part.id in seen:
                error = BadInput(f"duplicate id '{part.id}'", "each claim and step in a file needs an id of its own")
                error.claim = claim.id
                raise error
            seen.add(part.id)


def _in(path: Path, error: BadInput) -> BadInput:
    error.file = error.file or str(path)
    return error
