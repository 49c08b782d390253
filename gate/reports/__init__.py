"""Everything rendered from a run record."""
