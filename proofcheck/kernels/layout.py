"""Where things are: settings, which a batch shares, and rows of memory, of which each lane has its own.

The rows are, in order: results, ranges, genes, scalars and vectors, terms of sequences, stored
vectors, stored matrices, tables.
"""

from __future__ import annotations

from enum import IntEnum

from .prepare.prepared import Prepared


class Stage(IntEnum):
    """A point's way through a kernel. A run may start and stop at any stage."""

    DRAW = 0  # random genes, and raw values for scalars and vectors
    EXPRESS = 1  # raw terms of sequences, from their genes
    PLACE = 2  # raw values moved inside the hypotheses
    EVALUATE = 3


Setting = IntEnum(
    "Setting",
    "START STOP ROUNDS FIRST_POINT LANES SEED FUEL CAPACITY TABLES_ROW SOFTNESS STIFFNESS INSET "
    "DRAWN_ROW DRAWN LAWS_AT SEQUENCES SHAPES_AT TABLE_WIDTH VECTORS_ROW VECTOR_ROWS MATRICES_ROW MATRIX_ROWS "
    "CLIMBED CLIMBED_ROW MEMBERS_ROW ENOUGH",
    start=0,
)
Row = IntEnum("Row", "NAN SCORE ADMISSIBLE LEFT RIGHT BEST BEST_POINT TESTED UNDEFINED_POINT TURNS STEPS", start=0)
Cell = IntEnum("Cell", "FUEL TOO_LONG", start=0)

# One record of settings for each drawn number, and one for each sequence.
LawField = IntEnum("LawField", "LAW CENTRE SPREAD COMMON SNAP", start=0)
ShapeField = IntEnum("ShapeField", "ROW LENGTH WIDTH GENES PATTERN ROUGHNESS GRID DIRECTION MASK", start=0)
# A sequence's genes. Two vectors follow them: its usual direction, and the one that the pattern switches to.
Gene = IntEnum("Gene", "KEY SCALE RATE POWER END_POWER CUT NOISE", start=0)


class Sampling(IntEnum):
    FIXED = 0  # centre
    UNIFORM = 1  # centre +- spread
    NORMAL = 2
    LOG = 3  # +-exp(centre + spread*own + common*shared), rounded to a half with probability snap
    DIGIT = 4  # centre + snap*digit: the digit of the point's number with place value `common`, in base `spread`


class Pattern(IntEnum):
    WHITE = 0
    STEADY = 1
    SWITCH = 2
    SPIKE = 3
    PERIODIC = 4
    SCATTERED = 5


class Mode(IntEnum):
    """How a raw value r is moved between its bounds."""

    NEAR = 0  # |r| from a bound: the lower for r >= 0, the upper otherwise
    EVEN = 1  # r in [-1, 1] spans the interval
    CLAMPED = 2  # r itself, if that is allowed
    FREE = 3  # r itself, in case the bounds leave out part of the domain


UNDEFINED_SCORE = -1e300
INADMISSIBLE_SCORE = -2.0  # less the amount by which the hypotheses fail
_DIRECTION = 4  # a power of 2
TIE = 1e-300  # the score of a strict relation whose sides are equal


class Layout:
    def __init__(self, prepared: Prepared, dimension: int, careful: bool) -> None:
        self.prepared = prepared
        self.dimension = dimension
        self.careful = careful
        self.has_sizes = prepared.statement.has_sizes

        row = len(Row)
        self.range_rows = {name: row + 2 * k for k, name in enumerate(prepared.scalars)}
        self.drawn_row = row = row + 2 * len(prepared.scalars)
        self.gene_rows: dict[str, int] = {}
        for name in prepared.sequences:
            self.gene_rows[name], row = row, row + len(Gene) + 2 * self.direction(name)
        self.point_row = row
        self.rows: dict[str, int] = {}
        for name in prepared.singles:
            self.rows[name], row = row, row + self.width(name)
        self.terms_row = row

        at = len(Setting)
        self.value_at = {
            name: at + k for k, name in enumerate([*prepared.sizes, *prepared.singles, *prepared.sequences])
        }
        at += len(self.value_at)
        self.column_at = {name: at + k for k, name in enumerate(prepared.tables)}
        at += len(self.column_at)
        spans = [span for each in prepared.variables.values() for span in each.spans] if self.has_sizes else []
        spans += [axis.span for each in prepared.tables.values() for axis in each.axes if axis.span]
        limits = [*(end for span in spans for end in span), *(each.parts[-1] for each in prepared.stored)]
        self.limit_at = {term: at + k for k, term in enumerate(dict.fromkeys(each for each in limits if each.free))}
        self.scratch = {1: 0, 2: 0}  # how many vectors and matrices are stored
        self.shapes_at = at = at + len(self.limit_at)
        self.shape_at = {name: at + k * len(ShapeField) for k, name in enumerate(prepared.sequences)}
        self.laws_at = at + len(prepared.sequences) * len(ShapeField)
        self.settings = self.laws_at + self.drawn * len(LawField)

    @property
    def drawn(self) -> int:
        return self.terms_row - self.drawn_row

    def width(self, name: str) -> int:
        return self.dimension if self.prepared.inlined.is_vector(name) else 1

    def direction(self, sequence: str) -> int:
        """How many genes give the direction of its terms. A longer term repeats them."""
        return _DIRECTION if len(self.prepared.variables[sequence].spans) > 1 else self.width(sequence)

    def new_scratch(self, rank: int) -> int:
        self.scratch[rank] += 1
        return self.scratch[rank] - 1

    def entry_rows(self, table: str) -> int:
        """A careful kernel keeps the rounding errors after the coordinates."""
        return self.width(table) * (2 if self.careful else 1)

    def cursor(self, group: int) -> int:
        """The cell that holds the last step a group of tables has made."""
        return len(Cell) + group
