"""The examples and exercises of the course."""
