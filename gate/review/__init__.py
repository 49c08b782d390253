"""Collecting people's labels for a run's verdicts."""
