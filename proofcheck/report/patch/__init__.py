"""The edits of suspect steps, carried over to the paper's source."""
