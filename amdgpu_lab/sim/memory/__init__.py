"""Global memory, LDS and scratch, and what it means to access them."""
