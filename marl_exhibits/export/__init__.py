"""The ways to take an exhibit away. None of them knows a kind by name."""
