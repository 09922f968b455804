"""One step of a paper, one verdict: from its premises, with conditions, or with the edit that would mend it."""
