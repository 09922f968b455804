"""The search for a law or a function. A world fixes their form, which leaves numbers for the ordinary search."""
