"""Lessons are Markdown files with exhibits in them. docs/extending.md has the format."""
