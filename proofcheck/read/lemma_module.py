"""Python lemma modules. Unlike a claim file, a module is code, and reading it runs it."""

from __future__ import annotations

import runpy
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path

from ..claims.claim import Claim
from ..claims.papers import Section
from ..errors import BadInput
from .imports import fresh_imports


def read_lemma_module(path: Path) -> list[Claim]:
    """The claims that the module's top-level names hold, alone, in lists or in sections."""
    try:
        with fresh_imports(path.resolve().parent), redirect_stdout(sys.stderr):
            names = runpy.run_path(str(path), run_name="proofcheck_lemma")
    except (Exception, SystemExit) as error:
        bad = error if isinstance(error, BadInput) else BadInput(f"{type(error).__name__}: {error}")
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        bad.file = f"{path}, line {lines[-1]}" if lines else str(path)
        raise bad from None
    held = [each for value in names.values() for each in (value if isinstance(value, list | tuple) else [value])]
    held = [claim for each in held for claim in (each._claims if isinstance(each, Section) else [each])]
    return list(dict.fromkeys(each for each in held if isinstance(each, Claim)))
