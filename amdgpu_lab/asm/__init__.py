"""Assembly to and from the program model."""
