"""The larger parts of pages, one view to a file."""
