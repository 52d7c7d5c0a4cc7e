"""What the pages share: controls, scenes, the player, links and jobs."""
