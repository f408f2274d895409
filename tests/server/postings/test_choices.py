"""What a page that previews a file needs: its columns, its skipped rows and its open questions."""

import io
import pickle
import zipfile

import pytest

from shortlist.server.postings.posting import Ambiguous, NoPostings, UnreadableFile
from shortlist.server.postings.reading import read_postings
from shortlist.server.postings.summary import Summary


def a_zip(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "option", "field", "choices"),
    [
        ("Stelle,Firma\nKoch,Acme\n", "mapping", "title", ["Stelle", "Firma"]),
        ([{"Stelle": "Koch"}], "mapping", "title", ["Stelle"]),
        ("title,posted\nCook,01/02/2026\n", "date_order", "posted", ["day-first", "month-first"]),
        ("title,hourly rate\nCook,18.125\n", "decimal_mark", "pay", ["point", "comma"]),
        (
            a_zip({"a.csv": "title\nCook", "b.csv": "title\nVet", "__MACOSX/._a.csv": ""}),
            "sheet",
            "",
            ["a.csv", "b.csv"],
        ),
    ],
    ids=["CSV column", "JSON key", "date", "amount", "zip"],
)
def test_an_ambiguity_offers_choices_that_settle_it(read, content, option, field, choices):
    with pytest.raises(Ambiguous) as raised:
        read(content)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.option, error.field, error.choices) == (option, field, choices)
    assert "--" not in error.cause
    for choice in choices:
        assert (
            len(read(content, **{option: {field: choice} if option == "mapping" else choice})) == 1
        )


@pytest.mark.parametrize(
    "content", ["Role,Firma,City\nCook,Acme,Rome\n", '[{"Role":"Cook","Firma":"A","City":"Rome"}]']
)
def test_the_columns_are_known_from_the_first_row(tmp_path, content):
    (path := tmp_path / "jobs").write_text(content)
    rows = read_postings(path, summary=(summary := Summary()))
    next(rows)
    rows.close()
    assert summary.columns == ["Role", "Firma", "City"]
    assert (summary.mapped, summary.unread) == ({"title": ["Role"], "city": ["City"]}, ["Firma"])


def test_skipped_rows_are_all_counted_but_only_the_first_are_listed(read_rows):
    read_rows("title,id\nCook,1\n" + ",2\n" * 500, summary=(summary := Summary()))
    assert [skipped.row for skipped in summary.skipped] == list(range(3, 103))
    assert summary.skipped_count == 500


def test_a_default_employer_serves_only_the_jobs_that_name_none(read):
    link = "https://jobs.lever.co/acmefoods/1"
    jobs = [{"title": "Cook", "hostedUrl": link}, {"title": "Vet", "company": "Paws"}]
    assert [job.employer for job in read(jobs)] == ["Acmefoods", "Paws"]
    assert [job.employer for job in read(jobs, employer="ACME Foods")] == ["ACME Foods", "Paws"]


@pytest.mark.parametrize(
    "content", ["[]", '{"jobs": [], "meta": {"total": 0}}', '{"totalFound": 0, "content": []}']
)
def test_an_empty_board_is_told_from_a_broken_one(read, content):
    with pytest.raises(NoPostings):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "",
        " \n",
        "{}",
        '{"error": "Down"}',
        '{"jobs": null}',
        '{"jobs": [',
        "<h1>Back soon</h1>",
        "Down",
    ],
)
def test_a_broken_reply_is_not_an_empty_board(read_rows, content):
    with pytest.raises(UnreadableFile) as raised:
        read_rows(content)
    assert not isinstance(raised.value, NoPostings)
