"""Stand-ins for GitHub: its API, its runner, and the actions that action.yml uses."""
