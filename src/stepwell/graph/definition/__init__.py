"""What a definition may say, and how each of its parts is compiled."""
