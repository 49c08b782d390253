"""Calls to model APIs: wire formats, pacing, retries and cost."""
