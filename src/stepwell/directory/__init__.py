"""The Standard Pipeline: from a prompt to a curated directory in git. It uses only public names."""
