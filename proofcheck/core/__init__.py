"""Typed terms, the operations on them, and statements."""

from . import conversion as conversion
from . import ops as ops  # no term can be built before its operation is defined
