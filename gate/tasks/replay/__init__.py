"""Recording and replaying the calls that the app makes to its models."""
