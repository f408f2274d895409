import csv
import gzip
import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from shortlist.server.postings.posting import Posting, Skipped, UnreadableFile

ROWS = [
    ["id", "title", "company", "description", "min_amount", "interval", "date_posted"],
    [
        "7",
        "Nurse’s aide",
        "Café Zoë",
        'Lift, wash; say "hi".\nChart.',
        "17.5",
        "hourly",
        "2026-01-05",
    ],
]
AIDE = Posting(
    reference="7",
    title="Nurse’s aide",
    employer="Café Zoë",
    description='Lift, wash; say "hi".\nChart.',
    pay_min=17.5,
    pay_period="hour",
    posted=date(2026, 1, 5),
)


def as_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(*sheets):
    workbook = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


SAVED = {
    "plain": as_csv(),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "bars": as_csv(delimiter="|"),
    "separator hint": "sep=;\n" + as_csv(delimiter=";"),
    "old Mac lines": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "title and empty rows": as_csv([["Jobs, January"], [], ROWS[0], ["", ""], ROWS[1], []]),
    "title that is a column name": as_csv([["Position"], *ROWS]),
    "header twice": as_csv([*ROWS, ROWS[0]]),
    "shouted header": as_csv([[f" {n.upper().replace('_', ' ')} " for n in ROWS[0]], ROWS[1]]),
    "mojibake": as_csv().encode().decode("cp1252"),
    "gzip": gzip.compress(as_csv().encode()),
    "xlsx": as_xlsx(ROWS),
    "xlsx after a cover sheet": as_xlsx([["Name"], ["January"]], [[], *ROWS]),
    **{name: as_csv().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, way):
    assert read(SAVED[way]) == [AIDE]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_far_down(read, encoding):
    text = "title,note\n" + f"Cook,{'x' * 5000}\n" * 60 + "Café’s cook,\n"
    assert read(text.encode(encoding))[-1].title == "Café’s cook"


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read_rows):
    rows = read_rows('Jobs\n\ntitle,description\nCook,"a\nb"\n\n,untitled\nNurse,x,y\nVet\n')
    assert [row.row if isinstance(row, Skipped) else row[0] for row in rows] == [4, 6, 7, 8]
    assert rows[1].cause == "it has no title"
    assert "3 cells where the header has 2" in rows[2].cause


def test_workbook_cells_keep_their_types(read):
    header = ["id", "title", "hourly rate", "posted"]
    [job] = read(as_xlsx([header, [12, "Cook", 18.125, datetime(2026, 2, 1, 9)]]))
    assert (job.reference, job.pay_min, job.posted) == ("12", 18.125, date(2026, 2, 1))


def test_a_workbook_may_share_its_texts_as_excel_does(read):
    with zipfile.ZipFile(io.BytesIO(as_xlsx([]))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        "</Types>",
        f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>',
    )
    parts["xl/sharedStrings.xml"] = (
        f'<sst xmlns="{SHEET_MAIN_NS}"><si><r><t>Café</t></r><r><t>_x000D_cook</t></r></si>'
        "<si><t>title</t></si></sst>"
    )
    parts["xl/worksheets/sheet1.xml"] = (
        f'<worksheet xmlns="{SHEET_MAIN_NS}"><sheetData><row r="1"><c t="s"><v>1</v></c></row>'
        '<row r="2"><c t="s"><v>0</v></c></row></sheetData></worksheet>'
    )
    assert read(a_zip(parts)) == [Posting(title="Café cook")]


def test_every_sheet_of_postings_is_read(read):
    jobs = read(
        as_xlsx([["title", "city"], ["Cook", "Rome"]], [["title", "city"], ["Vet", "Oslo"]])
    )
    assert [job.title for job in jobs] == ["Cook", "Vet"]


def test_a_mapping_overrules_the_usual_names(read):
    [job] = read(
        "title,Stelle,Firma\nDr,Koch,Acme\n", mapping={"title": "stelle", "employer": "Firma"}
    )
    assert (job.title, job.employer) == ("Koch", "Acme")


def a_zip(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


UNREADABLE = {
    "no postings": ("", {}),
    "holds no postings. Row 2: it has no title": ("title,id\n,1\n", {}),
    "--map title=COLUMN. The columns are 'Stelle', 'Firma'": ("Stelle,Firma\nKoch,Acme\n", {}),
    "no column 'Firm'": ("title\nCook\n", {"mapping": {"employer": "Firm"}}),
    "'boss', which is not a field": ("title\nCook\n", {"mapping": {"boss": "title"}}),
    "Row 3 has a quotation mark": ('title\nCook\n"Vet\nNurse\n', {}),
    "gzip file is damaged": (gzip.compress(as_csv().encode())[:-12], {}),
    "damaged workbook": (as_xlsx(ROWS)[:900], {}),
    "zip file holds no list": (a_zip({"photo.png": "title"}), {}),
    "old Office file": (b"\xd0\xcf\x11\xe0" + bytes(99), {}),
    "neither text nor a workbook": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}),
    "web page": ("<!DOCTYPE html><title>Sign in</title>", {}),
    "A line is over": ("title\n" + "x" * 8_000_001, {}),
    "--url-template must be": ("title\nCook\n", {"url_template": "javascript:go({id})"}),
}


@pytest.mark.parametrize("message", UNREADABLE)
def test_an_unreadable_file_names_its_cause(read_rows, message):
    content, options = UNREADABLE[message]
    with pytest.raises(UnreadableFile, match=message):
        read_rows(content, **options)
