"""Terms as MathML, which browsers and notebooks set without a script."""

from __future__ import annotations

import re
from functools import lru_cache
from html import escape

from ..core.terms import Term
from .latex import pieces

_NAMESPACE = ' xmlns="http://www.w3.org/1998/Math/MathML" display="inline"'


def mathml(term: Term) -> str:
    """In several pieces, since no browser breaks a line inside one."""
    return "<wbr>".join(map(typeset, pieces(term)))


@lru_cache(maxsize=4096)
def typeset(latex: str) -> str:
    """Only for LaTeX of our own making: the converter passes some text through as it is."""
    from latex2mathml.converter import convert

    markup = convert(re.sub(r"\\(sum|prod|max|min|sup|inf)_", r"\\\1\\limits_", latex))
    # The rest only shortens it.
    markup = re.sub(r"&#x(\w+);", lambda code: escape(chr(int(code[1], 16))), markup)
    markup = re.sub(r"<mrow>(<m[ino]>[^<]*</m[ino]>)</mrow>", r"\1", markup)
    return markup.replace(_NAMESPACE, ' displaystyle="true"').replace(' stretchy="true" fence="true"', "")
