"""Learners and games in someone's own files: loading them, and checking them."""
