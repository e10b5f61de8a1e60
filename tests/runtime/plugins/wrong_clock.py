"""Offsets this process's wall clock by CLOCK_ERROR_S seconds."""

import os
import time

if _error_s := int(os.environ.get("CLOCK_ERROR_S", 0)):
    _true_ns = time.time_ns
    time.time_ns = lambda: _true_ns() + _error_s * 10**9
    time.time = lambda: time.time_ns() / 10**9
