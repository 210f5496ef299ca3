"""Private. Strategy reports and the published tables."""
