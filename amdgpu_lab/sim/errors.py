"""What stops a run, besides the errors that the whole library shares."""

from ..errors import Location, SimulationError


class Unsupported(Exception):
    """Raised while decoding. It becomes an error only if a wave reaches the instruction."""


class StepLimitError(SimulationError):
    """A run was stopped because it had gone on for too long."""

    def __init__(
        self, cause: str, location: Location | None = None, hint: str = "", place: str = ""
    ) -> None:
        """`place` lists the code that it was in. `summary` is the cause without that."""
        super().__init__(cause + place, location, hint)
        self.summary, self.place = cause, place
