import pytest
from click.testing import CliRunner

from shortlist.server.commands.importing import import_command


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.delenv("SHORTLIST_DATABASE_URL", raising=False)

    def run(text, *options):
        (tmp_path / "jobs.csv").write_text(text)
        arguments = [str(tmp_path / "jobs.csv"), "--data", str(tmp_path / "data"), *options]
        return CliRunner().invoke(import_command, arguments)

    return run


def test_it_says_what_happened_to_each_row(run):
    assert run("id,title\n1,Cook\n2,Vet\n3,Nurse\n1,Cook\n").stdout == (
        "3 added, 0 updated, 0 unchanged, 0 closed, 0 skipped. 1 row repeats an earlier job.\n"
    )
    again = run("id,Stelle\n1,Cook\n2,Senior vet\n4,\n", "--replace", "--map", "Title=Stelle")
    assert again.stdout.splitlines() == [
        "Skipped row 4: it has no title.",
        "0 added, 1 updated, 1 unchanged, 1 closed, 1 skipped.",
    ]


def test_a_file_that_fails_midway_changes_nothing(run):
    text = "id,title,posted\n1,Cook,2026-01-01\n2,Vet,01/02/2026\n"
    failed = run(text)
    assert failed.exit_code == 1
    assert failed.stderr.splitlines()[-1].startswith("Error: jobs.csv: Row 3: '01/02/2026'")
    assert run(text, "--dates", "day-first").stdout.startswith("2 added")


def test_a_mapping_needs_a_column(run):
    assert "FIELD=COLUMN" in run("title\nCook\n", "--map", "title").stderr


def test_it_names_the_columns_that_it_did_not_read(run):
    assert "Columns not read: 'Firma'." in run("title,Firma\nCook,Acme\n").stderr


def test_it_lists_only_the_first_hundred_skipped_rows(run):
    lines = run("title,id\nCook,1\n" + ",2\n" * 500).stdout.splitlines()
    assert lines[100:] == [
        "Skipped 400 more.",
        "1 added, 0 updated, 0 unchanged, 0 closed, 500 skipped.",
    ]


def test_an_employer_may_be_given_for_jobs_that_name_none(run):
    run("id,title,company\n1,Cook,Acme\n")
    assert run("id,title\n1,Cook\n", "--employer", "Acme").stdout.startswith("0 added, 0 updated")
