"""A résumé as tidy lines of text."""

import re

from shortlist.contract.limits import MAX_RESUME_CHARACTERS
from shortlist.server.postings.characters import repair

TOO_LONG = f"This résumé has over {MAX_RESUME_CHARACTERS:,} characters. Please use a shorter one."

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_SYMBOL_FONT_BULLETS = dict.fromkeys("\uf076\uf0a7\uf0b7\uf0d8\uf0fc", "•")
_PLAIN = str.maketrans(_LIGATURES | _SYMBOL_FONT_BULLETS)


class UnreadableResume(ValueError):
    """The message is for the job seeker: what is wrong, and what to try."""


def tidy_resume(text: str) -> str:
    """Lines end in `\\n`, words are one space apart, and nothing invisible is left.

    Raises `UnreadableResume` if it is too long, which tidying may have made it.
    """
    if len(text) > 5 * MAX_RESUME_CHARACTERS:
        raise UnreadableResume(TOO_LONG)
    lines = (" ".join(line.split()) for line in repair(text).translate(_PLAIN).split("\n"))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    if len(text) > MAX_RESUME_CHARACTERS:
        raise UnreadableResume(TOO_LONG)
    return text
