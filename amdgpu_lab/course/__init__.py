"""The course's examples and exercises. A lesson needs only `check`."""

from .marking import check

__all__ = ["check"]
