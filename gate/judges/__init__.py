"""Judges answer a typed question."""
