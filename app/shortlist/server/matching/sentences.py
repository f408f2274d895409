"""Where sentences end."""

import re

# A stop ends a sentence unless it follows an initial or a common abbreviation: "B.S. in", "Sr."
_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\b(?:Sr|Jr|Dr|St|No|vs)\.)(?<!Ph\.D\.)"
    r"(?<!\b(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Inc|Ltd)\.)"
    r"(?<!\b(?:Sept|Corp|Dept|Asst|Univ)\.)(?<!\bCo\.) (?=[^a-z(])"
    r"|(?<=[。！？])"
)


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _END.split(" ".join(text.split())) if sentence]
