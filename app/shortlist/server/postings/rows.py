"""One row's fields made into a posting."""

import re
from datetime import date
from functools import lru_cache

from shortlist.server.postings import dates, links, pay
from shortlist.server.postings.characters import one_line
from shortlist.server.postings.columns import DETAILS, SECTIONS
from shortlist.server.postings.conventions import Conventions, Fields
from shortlist.server.postings.markup import to_prose, without_entities
from shortlist.server.postings.posting import PayPeriod, Posting, Skipped, UnreadableFile

MAX_TITLE = 300

_YES = {"1", "1.0", "true", "t", "yes", "y", "x", "remote", "fully remote", "telecommute"}
_REMOTE = re.compile(r"(?<!not )(?<!no )(?<!non-)\bremote\b", re.IGNORECASE)
_EMPLOYMENT_TYPES = {
    "Full-time": ("f", "ft", "fulltime"),
    "Part-time": ("p", "pt", "parttime"),
    "Contract": ("contract", "contractor"),
    "Temporary": ("temp", "temporary"),
    "Internship": ("intern", "internship"),
    "Per diem": ("perdiem",),
    "Volunteer": ("volunteer",),
}
_EMPLOYMENT_TYPE = {word: name for name, words in _EMPLOYMENT_TYPES.items() for word in words}

# Boards repeat a job, and many jobs share their qualifications.
_remembered_prose = lru_cache(maxsize=1024)(to_prose)


class Row:
    """A value that fits no field, such as a pay of `Competitive`, is listed under Details."""

    def __init__(self, number: int, fields: Fields, conventions: Conventions) -> None:
        self._number = number
        self._fields = fields
        self._conventions = conventions
        self._details = {label: self._line(label) for label in DETAILS if label in fields}

    def read(self, url_template: str) -> tuple[int, Posting] | Skipped:
        title = self._line("title")
        # Spreadsheets and pandas write the id 123 as 123.0.
        reference = re.sub(r"^(\d+)\.0$", r"\1", self._line("reference"))
        if not title or len(title) > MAX_TITLE:
            cause = f"its title is over {MAX_TITLE} characters long" if title else "it has no title"
            return Skipped(self._number, cause, reference)
        location = self._line("location") or ", ".join(
            filter(None, map(self._line, ("city", "region", "country")))
        )
        period = self._period()
        pay_min, pay_max = self._pay(period)
        paid = pay_min or pay_max
        currency = self._currency() if paid else ""
        if paid and not period and "Pay period" not in self._details:
            period = pay.evident_period(paid, currency)
        posted, closes = self._date("posted"), self._date("closes")
        return self._number, Posting(
            title=title,
            reference=reference,
            employer=self._line("employer"),
            location=location,
            remote=self._remote(location),
            category=self._line("category"),
            employment_type=self._employment_type(),
            pay_min=pay_min,
            pay_max=pay_max,
            pay_period=period if paid else None,
            currency=currency,
            posted=posted,
            closes=closes,
            url=self._url() or links.fill_template(url_template, reference),
            description=self._description(),
            qualifications=self._text("qualifications"),
            preferred=self._text("preferred"),
            instructions=self._text("instructions"),
        )

    def _line(self, field: str) -> str:
        return one_line(without_entities(self._fields[field][1])) if field in self._fields else ""

    def _prose(self, field: str) -> str:
        if field not in self._fields:
            return ""
        text = self._fields[field][1]
        return _remembered_prose(text) if len(text) < 10_000 else to_prose(text)

    def _text(self, field: str) -> str:
        """A long text, followed by the sections that belong with it."""
        blocks = [self._prose(field)]
        for owner, heading in SECTIONS:
            # Some employers paste a section into the main text as well.
            if owner == field and not _repeats(section := self._prose(heading), blocks[0]):
                blocks += [section] if section.startswith("## ") else [f"## {heading}", section]
        return "\n".join(filter(None, blocks))

    def _description(self) -> str:
        blocks = [self._text("description")]
        if self._conventions.is_for_insiders(self._fields):
            blocks.insert(0, "This job is listed for current employees only.")
        if self._details:
            blocks += ["## Details", *(f"- {name}: {v}" for name, v in self._details.items())]
        return "\n".join(filter(None, blocks))

    def _remote(self, location: str) -> bool:
        if "remote" in self._fields:
            return self._line("remote").lower() in _YES
        return bool(_REMOTE.search(location))

    def _employment_type(self) -> str:
        kinds = [kind.strip() for kind in re.split("[,;]", self._line("employment_type"))]
        return ", ".join(
            _EMPLOYMENT_TYPE.get(re.sub(r"[\W_]", "", kind.lower()), kind) for kind in kinds if kind
        )

    def _url(self) -> str:
        written = self._line("url")
        if email := re.fullmatch(r"(?:mailto:)?([\w.+-]+@[\w.-]+)(?:\?.*)?", written):
            self._details["Apply by e-mail"] = email[1]
        return links.web_address(written)

    def _date(self, field: str) -> date | None:
        def order() -> dates.DateOrder:
            if self._conventions.date_order:
                return self._conventions.date_order
            raise self._ambiguous(field, "--dates day-first or --dates month-first")

        text = self._line(field)
        day = dates.read_date(text, order)
        if text and not day:
            self._details[field.capitalize()] = text
        return day

    def _pay_words(self) -> list[str]:
        """The places that may name a period or a currency: the amounts, then their headers."""
        fields = [field for field in ("pay_min", "pay_max", "pay") if field in self._fields]
        return [*map(self._line, fields), *(self._fields[field][0] for field in fields)]

    def _period(self) -> PayPeriod | None:
        if written := self._line("pay_period"):
            period = pay.read_period(written)
            if not period:
                self._details["Pay period"] = written
            return period
        return next(filter(None, map(pay.read_period, self._pay_words())), None)

    def _currency(self) -> str:
        written = self._line("currency")
        if re.fullmatch("[A-Za-z]{3}", written):
            return written.upper()
        if not written and {"Civil service title", "Career level"} <= self._fields.keys():
            return "USD"  # These are the columns of New York City's file.
        return next(filter(None, map(pay.read_currency, [written, *self._pay_words()])), "")

    def _pay(self, period: PayPeriod | None) -> tuple[float | None, float | None]:
        low, high = self._amounts("pay_min", period), self._amounts("pay_max", period)
        if not any(low + high):
            amounts, text = self._amounts("pay", period), self._line("pay").lower()
            low = [] if text.startswith(("up to", "max")) else amounts
            high = [] if re.match(r"from|starting|min|.*[\dk]\+$", text[:200]) else amounts
        if len(low) == 2 or len(high) == 2:
            low = high = (low + high)[:1] + (low + high)[-1:]
        least, most = low[0] if low else 0, high[-1] if high else 0
        if least > most > 0:
            least, most = most, least
        return least or None, most or None

    def _amounts(self, field: str, period: PayPeriod | None) -> list[float]:
        def mark(number: str) -> pay.DecimalMark:
            grouping: pay.DecimalMark = "point" if "," in number else "comma"
            if period in ("year", "month"):
                return grouping  # Nobody earns 65.000 a year and means 65.
            if self._conventions.decimal_mark:
                return self._conventions.decimal_mark
            if period != "hour" and (grouping == "point" or number.endswith("000")):
                return grouping
            raise self._ambiguous(field, "--decimal point or --decimal comma")

        text = self._line(field)
        amounts = pay.read_amounts(text, mark)
        if text and (amounts is None or pay.says_more(text)):
            self._details[{"pay_max": "Pay up to"}.get(field, "Pay")] = text
        return amounts or []

    def _ambiguous(self, field: str, options: str) -> UnreadableFile:
        column, value = self._fields[field]
        return UnreadableFile(
            f"Row {self._number}: {value[:100]!r} under {column!r} can be read in two ways, and "
            f"the other rows do not settle it. Run `shortlist import` with {options}."
        )


def _repeats(section: str, text: str) -> bool:
    return not section or f"\n{section}\n" in f"\n{text}\n"
