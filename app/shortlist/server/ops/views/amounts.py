"""Numbers and times as the operator pages write them."""

import math
from datetime import datetime


def number(value: float) -> str:
    """To about three figures."""
    size = abs(value)
    return f"{value:,.{0 if size >= 100 else 1 if size >= 10 else 2}f}".replace("-", "−")


def milliseconds(seconds: float) -> str:
    return f"{number(seconds * 1000)}\N{NO-BREAK SPACE}ms"


def percent(share: float) -> str:
    return f"{share:.1%}"


def bound(seconds: float) -> str:
    return (
        "over 10 min"
        if math.isinf(seconds)
        else f"≤\N{NO-BREAK SPACE}{seconds:g}\N{NO-BREAK SPACE}s"
    )


def moment(time: float) -> str:
    """In the server's time zone, which it names."""
    local = datetime.fromtimestamp(time).astimezone()
    return f"{local.day} {local:%b %Y, %H:%M %Z}"
