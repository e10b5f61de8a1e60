"""The commands of `stepwell directory`."""
