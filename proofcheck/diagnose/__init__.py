"""Where a statement fails, by how much, and what would repair it. Nothing here changes a verdict."""
