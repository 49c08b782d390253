"""A small class for each way of scoring an output."""
