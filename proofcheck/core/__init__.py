"""Typed terms, the operations on them, and statements."""
