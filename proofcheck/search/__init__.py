"""The search for counterexamples. It only nominates points; the certifier decides."""
