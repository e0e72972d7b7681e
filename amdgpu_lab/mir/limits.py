"""The limits on what is read. Each is well above what compilers write."""

MAX_FILE_BYTES = 256 << 20
MAX_NESTING = 64  # Of YAML lists and mappings, and of IR types and constants.
