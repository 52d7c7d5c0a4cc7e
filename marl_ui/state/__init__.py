"""What a session holds, and its mirror in the browser: the address and the storage."""
