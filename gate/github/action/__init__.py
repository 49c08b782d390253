"""The logic behind the steps of action.yml."""
