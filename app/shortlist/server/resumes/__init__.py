"""The text of a résumé, from whatever file it came in."""

from shortlist.server.resumes.reading import MAX_BYTES, read_resume
from shortlist.server.resumes.text import MAX_CHARACTERS, UnreadableResume, tidy_resume

__all__ = ["MAX_BYTES", "MAX_CHARACTERS", "UnreadableResume", "read_resume", "tidy_resume"]
