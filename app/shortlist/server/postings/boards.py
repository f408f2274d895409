"""The parts of job boards' postings that take more than a column name."""

import html
import re
from typing import Any
from urllib.parse import quote

from shortlist.server.postings import jsonld, pay
from shortlist.server.postings.jsonld import name_of, objects

_PREFERRED = re.compile(r"prefer|nice.to.have|bonus|desirable", re.IGNORECASE)
_REQUIRED = re.compile(
    r"require|qualif|must.have|about you\b|who you are|you(?:.ll| will)? (?:have|need|bring)|"
    r"looking for",
    re.IGNORECASE,
)


def is_listed(posting: dict[str, Any]) -> bool:
    """Ashby also sends the jobs that an employer shares only by their links."""
    return posting.get("isListed") is not False


def simplify(posting: dict[str, Any]) -> dict[str, Any]:
    """The posting, with whatever its board nests or splits put under a usual column name."""
    if "lists" in posting or "hostedUrl" in posting:
        posting = posting | _lever(posting)
    if "pay_input_ranges" in posting:
        posting = posting | _greenhouse_pay(objects(posting["pay_input_ranges"]))
    if "isListed" in posting or "secondaryLocations" in posting:
        posting = posting | _ashby(posting)
    if "jobAd" in posting or "releasedDate" in posting:
        posting = posting | _smartrecruiters(posting)
    if places := jsonld.location(posting):
        posting = {"location": places} | posting
    return posting


def _lever(posting: dict[str, Any]) -> dict[str, str]:
    """Lever keeps a posting's lists apart from its text, and names the employer only in links."""
    texts = {"description": str(posting.get("description") or "")}
    for part in objects(posting.get("lists")):
        heading, items = name_of(part.get("text")), name_of(part.get("content"))
        if _PREFERRED.search(heading):
            field = "preferred"
        else:
            field = "qualifications" if _REQUIRED.search(heading) else "description"
        texts[field] = f"{texts.get(field, '')}<h3>{html.escape(heading)}</h3><ul>{items}</ul>"
    if salary := name_of(posting.get("salaryDescription")):
        texts["description"] += f"<div>{salary}</div>"
    return texts


def _greenhouse_pay(ranges: list[dict[str, Any]]) -> dict[str, Any]:
    """There is often a range for each region. One covers those with the first one's units."""
    offers = []
    for part in ranges:
        cents = (str(part.get(end)) for end in ("min_cents", "max_cents"))
        if amounts := [int(c) / 100 for c in cents if re.fullmatch("[1-9][0-9]{0,11}", c)]:
            currency = name_of(part.get("currency_type"))
            period = pay.read_period(name_of(part.get("title")))
            period = period or pay.evident_period(min(amounts), currency)
            offers.append(pay.Pay(min(amounts), max(amounts), period, currency))
    return _pay_columns(*pay.covering(offers)) if offers else {}


def _ashby(posting: dict[str, Any]) -> dict[str, Any]:
    places = [posting, *objects(posting.get("secondaryLocations"))]
    columns: dict[str, Any] = {"location": [name_of(place.get("location")) for place in places]}
    for part in objects(_object(posting, "compensation").get("summaryComponents")):
        if part.get("compensationType") == "Salary":
            keys = ("minValue", "maxValue", "interval", "currencyCode")
            return columns | _pay_columns(*map(part.get, keys))
    return columns


def _smartrecruiters(posting: dict[str, Any]) -> dict[str, Any]:
    """Its list has no texts and no link to a job's page; only a single posting does."""
    place, sections = _object(posting, "location"), _object(_object(posting, "jobAd"), "sections")
    city, region, country = (name_of(place.get(key)) for key in ("city", "region", "country"))
    written = name_of(place.get("fullLocation")).split(",")
    parts = (
        written if written[0] else [city, region, country.upper() if country[2:] == "" else country]
    )
    company = quote(name_of(_object(posting, "company").get("identifier")), safe="")
    page = f"https://jobs.smartrecruiters.com/{company}/{quote(str(posting.get('id')), safe='')}"
    columns = {
        "location": ", ".join(filter(None, map(str.strip, parts))),
        "remote": place.get("remote"),
        "hybrid": place.get("hybrid"),
        "category": _label(posting, "department") or _label(posting, "function"),
        "employment_type": _label(posting, "typeOfEmployment"),
        "experience_level": _label(posting, "experienceLevel"),
        "url": posting.get("postingUrl") or (company and page),
        "description": _object(sections, "jobDescription").get("text"),
        "qualifications": _object(sections, "qualifications").get("text"),
        "about_the_employer": _object(sections, "companyDescription").get("text"),
        "additional_information": _object(sections, "additionalInformation").get("text"),
    }
    offer = _object(posting, "compensation")
    columns |= _pay_columns(*map(offer.get, ("min", "max", "period", "currency")))
    return {name: value for name, value in columns.items() if value not in (None, "")}


def _pay_columns(*values: object) -> dict[str, Any]:
    return dict(zip(("pay_min", "pay_max", "pay_period", "currency"), values, strict=True))


def _label(posting: dict[str, Any], key: str) -> str:
    return name_of(_object(posting, key).get("label"))


def _object(parent: dict[str, Any], key: str) -> dict[str, Any]:
    return next(iter(objects(parent.get(key))), {})
