"""Rounding to granules, in which registers, LDS and stack are handed out."""


def divide_up(number: int, granule: int) -> int:
    """How many granules it takes to hold `number`."""
    return -(-number // granule)


def round_up(number: int, granule: int) -> int:
    return divide_up(number, granule) * granule


def round_down(number: int, granule: int) -> int:
    return number // granule * granule
