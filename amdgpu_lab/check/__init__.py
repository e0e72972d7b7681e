"""Checks of one program against another."""
