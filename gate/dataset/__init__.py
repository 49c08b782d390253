"""Cases, people's labels, and the readers of their files."""
