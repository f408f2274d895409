"""A résumé as the short lines that are compared with a job."""


def resume_lines(text: str) -> list[str]:
    return [line.strip("-• ") for line in text.splitlines() if line.strip("-• ")][:600]
