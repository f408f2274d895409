"""What a posting asks of a candidate."""

from shortlist.server.postings.posting import Posting


def requirements(posting: Posting) -> list[str]:
    lines = "\n".join([posting.qualifications, posting.preferred, posting.description]).split("\n")
    return [line[2:] for line in lines if line.startswith("- ")][:12]
