"""How terms and values are written."""
