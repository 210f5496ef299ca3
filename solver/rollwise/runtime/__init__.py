"""Private. What every layer needs: compiled kernels, threads, progress, typed answers."""
