"""Private. The command line, over `rollwise.query`."""
