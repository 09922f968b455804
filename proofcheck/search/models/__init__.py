"""The search for a law or a function. A model fixes their form, which leaves numbers for the ordinary search."""
