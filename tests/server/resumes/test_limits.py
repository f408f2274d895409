"""A small file cannot cost the server much, or leave a résumé that is over the limit."""

import io
import subprocess
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from shortlist.contract.limits import MAX_RESUME_CHARACTERS
from shortlist.server.resumes import UnreadableResume, pdf, read_resume, tidy_resume


def a_docx(xml):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<part><p><t>Nurse</t></p>{xml}</part>")
    return data.getvalue()


@pytest.mark.parametrize(
    "markup",
    [
        lambda: "<p/>" * 450_000,
        lambda: "<p>" + "<r/>" * 450_000 + "</p>",
        lambda: "<p a='' b='' c='' d='' e='' f='' g='' h=''/>" * 50_000,
    ],
    ids=["paragraphs", "runs", "attributes"],
)
def test_a_docx_full_of_empty_markup_is_refused(markup):
    with pytest.raises(UnreadableResume, match="too large once unpacked"):
        read_resume(a_docx(markup()))


def test_a_docx_of_a_hundred_pages_is_read():
    line = "<p id='1'><pPr><tabs><tab/></tabs></pPr><r id='1'><rPr><b/></rPr><t>Triage</t></r></p>"
    assert read_resume(a_docx(line * 5000)) == "Nurse" + "\nTriage" * 5000


def test_a_json_resume_full_of_empty_entries_is_refused():
    with pytest.raises(UnreadableResume, match="far more than a résumé"):
        read_resume(b'{"basics": {"name": "Zoe"}, "work": [%s{}]}' % (b"{}," * 60_000))


def test_a_resume_is_measured_after_it_is_tidied():
    assert len(tidy_resume("ﬃ" * (MAX_RESUME_CHARACTERS // 3))) == MAX_RESUME_CHARACTERS - 1
    with pytest.raises(UnreadableResume, match="over 100,000 characters"):
        tidy_resume("ﬃ" * MAX_RESUME_CHARACTERS)


def test_only_two_pdfs_are_read_at_once(monkeypatch):
    running, counts = set(), []

    def run(command, **_):
        running.add(threading.get_ident())
        counts.append(len(running))
        time.sleep(0.05)
        running.remove(threading.get_ident())
        return subprocess.CompletedProcess(command, 0, b'{"text": "Nurse"}')

    monkeypatch.setattr(pdf.subprocess, "run", run)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(read_resume, [b"%PDF-1.4"] * 6)) == ["Nurse"] * 6
    assert max(counts) <= 2
