"""What the user wrote: the suite, its cases and its labels."""
