"""Long work: shared between sessions, taken in turn, and stoppable."""
