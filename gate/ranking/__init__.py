"""Ranking runs of the same cases by pairwise judging."""
