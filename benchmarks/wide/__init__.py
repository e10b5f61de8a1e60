"""Times one job in every style, through every interface and in awkward surroundings, on both databases."""
