"""Private. The HTTP service and the page, over `rollwise.query`."""
