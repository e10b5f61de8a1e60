"""Running an attempt: its time-out, thread, secrets, context and outcome."""
