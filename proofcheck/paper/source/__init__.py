"""A paper's files and macros, and where its statements, proofs and formulas stand."""
