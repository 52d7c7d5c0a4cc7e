"""Menus, sliders and buttons that show a value of an exhibit, and change it."""
