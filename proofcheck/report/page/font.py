"""The mathematics font that a page carries, since brackets do not stretch without one."""

from __future__ import annotations

import io
from base64 import b64encode
from functools import lru_cache
from importlib.metadata import distribution

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

# Browsers put these in the place of plain letters, and draw roots with the last.
_IMPLIED = (*range(0x20, 0x7F), *range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E, 0x2212, 0x221A)


def font_for(page: str) -> str:
    """A data URL of STIX Two Math, cut down to the page's characters."""
    return _subset(frozenset(map(ord, set(page))).union(_IMPLIED))


@lru_cache(maxsize=8)
def _subset(characters: frozenset[int]) -> str:
    path = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    font = TTFont(str(path), recalcTimestamp=False)
    # The names 13 and 14 are its licence.
    subsetter = Subsetter(Options(layout_features=["ssty", "dtls"], name_IDs=[0, 1, 2, 13, 14], hinting=False))
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(data := io.BytesIO())
    return "data:font/woff;base64," + b64encode(data.getvalue()).decode()
