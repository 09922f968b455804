"""From a paper's source to its steps, each with its premises."""
