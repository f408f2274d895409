"""Pay that a posting's text states plainly.

An amount is pay only if words such as "salary" lead up to it, nothing between them makes it a
bonus or a budget, and its period is given or evident. Or it is a rate that has a line to itself
near the top, as job sites show pay. No pay is better than a wrong one.
"""

import re
from itertools import islice

from shortlist.server.postings import pay
from shortlist.server.postings.posting import PayPeriod

MAX_AMOUNTS = 50
"""How many of a text's amounts are looked at."""
TOP = 200
"""The characters of a posting's head, before its prose."""

_CODES = "USD|EUR|GBP|CAD|AUD|NZD|CHF|INR|SGD"
_SIGN = re.compile(rf"[$£€₹]|{_CODES}| LPA")
_CURRENCY = rf"(?:(?:{_CODES}) ?[$£€]?|(?:US|CA?|AU?|NZ)?\$|[£€₹])"
_FIGURE = r"\d(?:[\d.,]{0,14}\d)?(?: \d{3}\b)?(?: ?[kK]\b| ?(?:LPA|lakhs?)\b)?"
_PER = (
    r"(?i: ?\(?(?:gross )?(?:(?:/ ?|per |an? )(?:hour|hr|day|week|month|mo|year|yr|annum)|"
    r"(?:bi-?|semi-?)?(?:hourly|daily|weekly|monthly|yearly|annually|annual)|p\.?a)\b)"
)
_SUM = rf"{_CURRENCY}? ?{_FIGURE}(?: ?(?:{_CODES}|€)(?! ?\d))?"
_OFFER = re.compile(rf"(?<![\w.,]){_SUM}{_PER}?(?:(?: ?[-–—] ?| to | and ){_SUM})?{_PER}?")
_LEAD = re.compile(
    r"\b(?:salary|salaries|pay|pays|paying|compensation|wages?|remuneration|ctc|"
    r"(?:hourly|daily|day) (?:rate|range))\b"
)
_OTHER_MONEY = re.compile(
    r"bonus|stipend|allowance|budget|reimburs|tuition|relocation|referral|sign.?(?:on|ing)|"
    r"equity|stock|401|match|pension|insurance|differential|premium|\bfees?\b|revenue|funding|"
    r"increase|raise|additional|extra\b|\bplus\b|minimum wage|toward|loan|"
    r"\bpays? (?:out|off|for (?!th(?:is|e) (?:role|position|job)))|"
    r"\b(?:they|you|customers|clients|members|users)(?: will)? pay\b|\bwe pay (?!you|between|from)|"
    r"less than|under\b|over\b|more than|exceed|sales|commission|\bote\b"
)
_NOT_AN_END = re.compile(
    r"\+? ?(?:%|[mb]n?\b|million|billion|more\b|extra\b|towards?\b|"
    r"(?:in |for )?(?:[\w-]+ ){0,2}(?:bonus|stipend|allowance|budget|differential|increase))"
)
_SENTENCE_END = re.compile(r"[.!?;] (?=[A-Z])|\n")


def find(text: str) -> pay.Pay:
    """The pay in `text`, which is prose. Ranges for several regions or levels become one."""
    offers, done = [], 0
    for sign in islice(_SIGN.finditer(text), MAX_AMOUNTS):
        if sign.start() < done:
            continue
        nearby = _OFFER.finditer(text, max(sign.start() - 40, done), sign.end() + 90)
        if found := next((n for n in nearby if n.start() <= sign.start() < n.end()), None):
            done = found.end()
            lead = "pay" if _heads_the_posting(found) else _lead_up(text, found.start())
            if offer := _read(found[0].strip(), lead, text[done : done + 50]):
                offers.append(offer)
    if not offers:
        return pay.Pay()
    # An amount of quite another size is for something else, such as a week of that hourly rate.
    return pay.covering([each for each in offers if 1 / 3 < _size(each) / _size(offers[0]) < 3])


def _size(offer: pay.Pay) -> float:
    return offer.least or offer.most or 0


def _heads_the_posting(found: re.Match[str]) -> bool:
    if found.start() > TOP or not pay.read_period(found[0]):
        return False
    above, _, start = found.string[: found.start()].rpartition("\n")
    end = found.string[found.end() :].partition("\n")[0]
    return not (start.strip() or end.strip() or _OTHER_MONEY.search(above.lower()))


def _lead_up(text: str, end: int) -> str:
    """The sentence so far. An amount that opens a line is led by the line above."""
    *earlier, sentence = _SENTENCE_END.split(text[max(end - 200, 0) : end])
    if earlier and not re.search(r"\w", sentence):
        sentence = earlier[-1]
    return sentence.lower().strip()


def _named_period(lead: str) -> PayPeriod | None:
    """`Hourly rate` names the pay's period, and `25 hours a week` does not."""
    return pay.read_period(" ".join(re.findall(r"\w+ly\b|annual", lead)))


def _read(offer: str, before: str, after: str) -> pay.Pay | None:
    leads = list(_LEAD.finditer(before))
    if not leads or _NOT_AN_END.match(after.lower()):
        return None
    lead = before[max(leads[-1].start() - 16, 0) :]
    if _OTHER_MONEY.search(re.sub(r"\([^()]*\)", "", lead)):
        return None
    amounts = pay.read_amounts(offer, lambda number: "point" if "," in number else "comma")
    if not amounts or not 0 < amounts[0] <= amounts[-1] <= 5 * amounts[0]:
        return None
    currency = pay.read_currency(offer)
    evident = pay.evident_period(amounts[0], currency)
    period = pay.read_period(offer) or evident or _named_period(lead)
    if not period or (period == "year" and amounts[0] < 10_000):
        return None
    if period == "hour" and not currency and not 5 <= amounts[0] <= 1000:
        return None
    if len(amounts) == 1 and before.endswith("up to"):
        return pay.Pay(None, amounts[0], period, currency)
    if len(amounts) == 1 and (
        re.search(r"(?:from|(?:starts?|starting) at)$", before) or after[:1] == "+"
    ):
        return pay.Pay(amounts[0], None, period, currency)
    return pay.Pay(amounts[0], amounts[-1], period, currency)
