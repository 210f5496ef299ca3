"""Private. Solve-or-load over the store, game records and review."""
