"""The shortlist as a CSV file that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import Any

HEADER = [
    *("Choice", "Applied", "Score", "Title", "Employer", "Location"),
    *("Pay from", "Pay to", "Pay per", "Currency", "Posted", "Closes", "Link", "Job id"),
]

# Where a cell could begin, even in a spreadsheet that splits on semicolons or tabs.
FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")


def shortlist_csv(cards: Iterable[Mapping[str, Any]], references: Mapping[str, str]) -> bytes:
    """Yes before Maybe, and the best score first."""
    rows = [_row(card, references[card["id"]]) for card in cards]
    rows.sort(key=lambda row: (row[0] != "Yes", -(row[2] or 0), row[3]))
    text = io.StringIO()
    csv.writer(text).writerows([HEADER, *([_inert(cell) for cell in row] for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read it as UTF-8.


def _row(card: Mapping[str, Any], reference: str) -> list[Any]:
    choices, pay = card["choices"], card["pay"] or {}
    return [
        (choices["vote"]["value"] or "").capitalize(),
        "Yes" if choices.get("applied", {}).get("value") else "",
        (card["score"] or {}).get("score"),
        *(card[name] for name in ("title", "employer", "location")),
        *(pay.get(name) for name in ("min", "max", "period", "currency")),
        *(card[name] for name in ("posted", "closes", "url")),
        reference or card["id"],
    ]


def _inert(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
