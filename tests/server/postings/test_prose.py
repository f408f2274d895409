import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shortlist.server.postings.markup import to_prose


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("You will: â€¢\tChop â€¢\tStir", "You will:\n- Chop\n- Stir"),
        (
            "You will: - Chop; - Stir 9 - 5.  Apply now.",
            "You will:\n- Chop;\n- Stir 9 - 5.\nApply now.",
        ),
        ("1. A degree; or 2.Five years.", "- 1. A degree; or\n- 2. Five years."),
        ("Either: (a) a degree; or (b) a trade.", "Either:\n- (a) a degree; or\n- (b) a trade."),
        ("1. • Chop 2. • Stir", "- 1. Chop\n- 2. Stir"),
        ("We cook.  THE ROLE You stir.", "We cook.\n## THE ROLE\nYou stir."),
        ("We cook. Key Duties: Stir well.", "We cook.\n## Key Duties\nStir well."),
        ("A degree from a  college in New  York.", "A degree from a college in New York."),
        (
            "Duties:\nChop leeks\nStir soup\nWash up",
            "## Duties\n- Chop leeks\n- Stir soup\n- Wash up",
        ),
        ("You will: ¿\tChop; ¿\tStir", "You will:\n- Chop;\n- Stir"),
        (
            "We are a small kitchen by the river that serves soup to\nanyone who asks.\n\nJoin us.",
            "We are a small kitchen by the river that serves soup to anyone who asks.\nJoin us.",
        ),
    ],
)
def test_plain_text_gets_its_shape_back(text, prose):
    assert to_prose(text) == prose


@pytest.mark.parametrize(
    "text",
    [
        "Monday - Friday, 9 a.m. - 5 p.m.",
        "Start at Level 1. Move to Level 2. Stay.",
        "Paris · Remote",
        "¿Hablas español? Únete.",
        "Use C++, C#, List<String> and 2 * 3 * 4.",
        "<script>alert(1)</script>",
        "CLICK APPLY NOW",
    ],
)
def test_what_only_resembles_markup_is_left_alone(text):
    assert to_prose(text) == text


def test_a_long_flattened_paragraph_is_divided_between_sentences():
    text = "We serve good soup. " * 100
    paragraphs = to_prose(text).split("\n")
    assert " ".join(paragraphs) == text.strip()
    assert all(400 < len(paragraph) <= 900 for paragraph in paragraphs)


def test_html_keeps_its_paragraphs_and_lists_and_nothing_active():
    assert to_prose(
        "<style>p {}</style><h2>The job</h2><p onclick='go()'>Cook\n <i>well</i>&nbsp;daily.<br>"
        "Write to <jobs@example.org>.<script>alert(1)</script><p><b>You need:</b></p>"
        "<ol><li><p>A <a href='javascript:go()'>knife</a><ul><li>Sharp</ul>"
        "<li>A <a href='https://example.org/c'>card</a></ol><img src=x onerror=go()>"
    ).split("\n") == [
        "## The job",
        "Cook well daily.",
        "Write to <jobs@example.org>.",
        "## You need",
        "- 1. A knife",
        "- Sharp",
        "- 2. A card (https://example.org/c)",
    ]


def test_markdown_keeps_its_paragraphs_and_lists_and_nothing_active():
    assert to_prose(
        "# The job\n\nCook *well*\ndaily.\n\n* Know `List<T>`\n* [Go](javascript:go()) 5\\+ miles"
    ).split("\n") == ["## The job", "Cook well daily.", "- Know List<T>", "- Go 5+ miles"]


def test_words_deep_inside_tags_are_kept():
    assert to_prose("<div>" * 3000 + "Soup.</div>") == "Soup."


PIECES = [
    "soup",
    "Soup",
    "SOUP",
    "Duties",
    " ",
    "  ",
    "\n",
    "\t",
    ". ",
    ":",
    "•",
    " - ",
    " 1. ",
    " 2.",
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_no_word_of_plain_text_is_lost_or_moved(text):
    prose = to_prose(text)
    assert re.findall(r"\w+", prose) == re.findall(r"\w+", text)
    assert all(line == " ".join(line.split()) and line for line in prose.splitlines())
