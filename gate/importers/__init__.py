"""`gate import`: converts a promptfoo config, once, into suites."""
