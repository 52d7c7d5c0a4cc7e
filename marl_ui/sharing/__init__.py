"""The Share menu."""
