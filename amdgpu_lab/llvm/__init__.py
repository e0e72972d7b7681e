"""Driving a real clang and llc."""
