"""Worst cases of a method over a whole class of functions, by performance estimation."""
