"""What `marl-lab` does in a terminal, without a server."""
