"""Scenes are plain data that the player draws."""
