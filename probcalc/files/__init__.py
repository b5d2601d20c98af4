"""Reading users' files as people write them, and writing ours whole or not at all."""
