"""The engine for games too large to solve: a small network, searched and rolled out."""
