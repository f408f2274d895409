"""The shortlist as a CSV file that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import Any

from shortlist.contract.jobs import Card

HEADER = [
    *("Choice", "Applied", "Score", "Title", "Employer", "Location"),
    *("Pay from", "Pay to", "Pay per", "Currency", "Posted", "Closes", "Link", "Job id"),
]

# Where a cell could begin, even in a spreadsheet that splits on semicolons or tabs.
FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")


def shortlist_csv(cards: Iterable[Card], references: Mapping[str, str]) -> bytes:
    """Yes before Maybe, and the best score first."""
    rows = [_row(card, references[card["id"]]) for card in cards]
    rows.sort(key=lambda row: (row[0] != "Yes", -(row[2] or 0), row[3]))
    text = io.StringIO()
    csv.writer(text).writerows([HEADER, *([_inert(cell) for cell in row] for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read it as UTF-8.


def _row(card: Card, reference: str) -> list[Any]:
    applied, score, pay = card["choices"].get("applied"), card["score"], card["pay"]
    return [
        (card["choices"]["vote"]["value"] or "").capitalize(),
        "Yes" if applied and applied["value"] else "",
        score["score"] if score and score["state"] == "ready" else None,
        *(card["title"], card["employer"], card["location"]),
        *((pay["min"], pay["max"], pay["period"], pay["currency"]) if pay else [None] * 4),
        *(card["posted"], card["closes"], card["url"]),
        reference or card["id"],
    ]


def _inert(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
