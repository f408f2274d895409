import unicodedata

import ftfy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shortlist.server.postings.characters import repair, visible


@pytest.mark.parametrize("times", [1, 2])
def test_mojibake_is_repaired(times):
    text = garbled = "Zoë’s café is looking for a cook who can make crème brûlée – voilà tout."
    for _ in range(times):
        garbled = garbled.encode().decode("sloppy-windows-1252")
    assert repair(garbled) == text


PIECES = [
    "We serve good soup to all who ask. ",
    "a",
    " ",
    "\n",
    "é",
    "’",
    "Ã©",
    "â€™",
    "Ã ",
    "Â",
    "Ł",
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_repair_agrees_with_ftfy_on_the_whole_text(text):
    assert repair(text) == visible(unicodedata.normalize("NFC", ftfy.fix_encoding(text)))
