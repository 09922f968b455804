"""Claims, their steps and their place in a paper."""
