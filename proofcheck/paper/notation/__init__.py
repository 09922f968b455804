"""From a paper's formulas to terms. What cannot be read becomes an opaque term."""
