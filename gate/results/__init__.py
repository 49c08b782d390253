"""The run record, and functions of it."""
