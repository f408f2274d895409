"""One job as a file describes it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

PayPeriod = Literal["hour", "day", "week", "month", "year"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Posting:
    """A posting, cleaned.

    The four long texts are *prose*: plain text, one block a line. A line that starts with
    `- ` is a list item, one that starts with `## ` is a heading, and any other is a paragraph.
    Nothing else in them is markup.
    """

    title: str
    reference: str = ""
    """The file's own id for the job, if it has one."""
    employer: str = ""
    location: str = ""
    remote: bool = False
    category: str = ""
    employment_type: str = ""
    pay_min: float | None = None
    pay_max: float | None = None
    pay_period: PayPeriod | None = None
    currency: str = ""
    """An ISO 4217 code, or empty where the file does not say."""
    posted: date | None = None
    closes: date | None = None
    url: str = ""
    """Where to apply: http, https or empty."""

    description: str = ""
    qualifications: str = ""
    preferred: str = ""
    instructions: str = ""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that gave no job, and why."""

    row: int
    cause: str
    reference: str = ""


class UnreadableFile(ValueError):
    """The file as a whole cannot be used. The message names the cause and the fix."""
