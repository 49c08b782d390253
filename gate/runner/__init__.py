"""Streams cases through the task and the scorers, into a run record."""
