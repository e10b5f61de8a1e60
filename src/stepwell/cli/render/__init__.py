"""What the commands print: tables, timelines, progress and logs."""
