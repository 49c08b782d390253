"""The pull request comment, job summary, annotations and step outputs."""
