"""English for numbers of things, shared by messages, decisions, reports and views."""


def plural(noun: str, number: int) -> str:
    """The form of a regular noun that goes with `number`."""
    return noun if number == 1 else f"{noun}s"


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 lane", "2,048 lanes"."""
    return f"{number:,} {plural(noun, number)}"


def lane_span(first: int, last: int) -> str:
    """Consecutive lanes: "lane 3", "lanes 0-7"."""
    return f"lanes {first}-{last}" if last > first else f"lane {first}"
