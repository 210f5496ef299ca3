"""Private. The blocking game: rules, notation, exact solver and engine."""
