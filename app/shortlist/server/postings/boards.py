"""The parts of Greenhouse, Lever and schema.org postings that take more than a column name."""

import html
import re
from typing import Any

_PREFERRED = re.compile(r"prefer|nice.to.have|bonus|desirable", re.IGNORECASE)
_REQUIRED = re.compile(
    r"require|qualif|must.have|about you\b|who you are|you(?:.ll| will)? (?:have|need|bring)|"
    r"looking for",
    re.IGNORECASE,
)


def is_posting(thing: dict[str, Any]) -> bool:
    """A schema.org graph also describes the company, the site and the page."""
    return "JobPosting" in str(thing.get("@type", "JobPosting"))


def simplify(posting: dict[str, Any]) -> dict[str, Any]:
    if "lists" in posting or "hostedUrl" in posting:
        posting = posting | _lever(posting)
    if "pay_input_ranges" in posting:
        posting = posting | _greenhouse_pay(_objects(posting["pay_input_ranges"]))
    if places := _objects(posting.get("jobLocation")):
        posting = {"location": [_address(place) for place in places]} | posting
    elif areas := _objects(posting.get("applicantLocationRequirements")):
        posting = {"location": [_name(area) for area in areas]} | posting
    return posting


def _lever(posting: dict[str, Any]) -> dict[str, str]:
    """Lever keeps a posting's lists apart from its text, and names the employer only in links."""
    texts = {"description": str(posting.get("description") or "")}
    for part in _objects(posting.get("lists")):
        heading, items = _name(part.get("text")), _name(part.get("content"))
        if _PREFERRED.search(heading):
            field = "preferred"
        else:
            field = "qualifications" if _REQUIRED.search(heading) else "description"
        texts[field] = f"{texts.get(field, '')}<h3>{html.escape(heading)}</h3><ul>{items}</ul>"
    if salary := _name(posting.get("salaryDescription")):
        texts["description"] += f"<div>{salary}</div>"
    if board := re.match(
        r"https://jobs\.(?:eu\.)?lever\.co/([\w-]+)", _name(posting.get("hostedUrl"))
    ):
        texts["organization"] = board[1].replace("-", " ").title()
    return texts


def _greenhouse_pay(ranges: list[dict[str, Any]]) -> dict[str, Any]:
    """One range that covers all those, often one a region, in the first one's currency."""
    if not ranges:
        return {}
    currency, title = ranges[0].get("currency_type"), _name(ranges[0].get("title"))
    cents = [
        int(amount)
        for part in ranges
        if part.get("currency_type") == currency
        for amount in (part.get("min_cents"), part.get("max_cents"))
        if re.fullmatch("[0-9]{1,12}", str(amount)) and amount
    ]
    if not cents:
        return {}
    pay = {"pay_min": min(cents) / 100, "pay_max": max(cents) / 100, "currency": currency}
    return pay | {"pay_period": "hour" if "hour" in title.lower() else None}


def _address(place: dict[str, Any]) -> str:
    address = place.get("address", place)
    if not isinstance(address, dict):
        return _name(address)
    parts = (_name(address.get(f"address{part}")) for part in ("Locality", "Region", "Country"))
    return ", ".join(filter(None, parts)) or _name(address.get("streetAddress")) or _name(place)


def _name(thing: Any) -> str:
    name = thing.get("name") if isinstance(thing, dict) else thing
    return name if isinstance(name, str) else ""


def _objects(value: Any) -> list[dict[str, Any]]:
    """schema.org allows one object wherever it allows a list of them."""
    return [
        each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)
    ]
