"""The wave simulator."""
