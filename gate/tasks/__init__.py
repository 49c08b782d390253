"""Running the user's app."""
