"""Private. Abgezogen!: rules, notation and solvers. No I/O."""
