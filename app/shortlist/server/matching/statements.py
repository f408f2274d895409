"""A posting's sentence, reworded as the short statements that a job seeker can tick off."""

import re

MAX_LENGTH = 200

_LEGALESE = re.compile(
    r",? from an? (?:regionally.)?accredited (?:college|university)"
    r"(?: (?:or|and) (?:university|college))?"
    r"|,? accredited by regional, national.{0,260}?\(\W?CHEA\W?\),?"
    r"| or its education(?:al)? equivalent(?:,? approved by .{0,80}? organization)?"
    r"|\b(?:satisfactory|full.? ?time|progressively responsible)(?: ?,)? "
    r"(?=[\w ,/-]{0,60}experience)"
    r"|,? but (?:(?:is|are|will) )?not (?:be )?limited to,?"
    r"|\bone or (?:more|a combination) of the following(?: \w+)?: "
    r"|[;,]? and either\b.*",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^(?:(?:under|reporting|in addition|additionally|in this|as)\b[^;]{0,160}?, )?"
    r"(?:you|they|the (?-i:[A-Z]\w+(?: [A-Z]\w+){0,4})|(?:(?:the|this|our|all|an?) )?(?:\w+ )?"
    r"(?:candidates?|applicants?|incumbent|individual|employee|position|role))"
    r" (?:will|would|must|should|is (?:also )?expected to) "
    r"(?:also )?(?:have |possess |demonstrate |be responsible for:? |be expected to )?"
    r"|^.{0,100}?\b(?:duties|responsibilities)(?: \w+){0,4} includes?:? "
    r"|^(?:you have|the ideal candidate has|this (?:role|position) requires) "
    r"|^(?:must|should) (?:have|possess) |^(?:and/or|and|or)\b ?",
    re.IGNORECASE,
)
_THE_DUTIES_ABOVE = re.compile(r",? in an area related to (?:the )?duties (?:as )?described above")
_CAPTION = re.compile(
    r"^(?:[A-Z]\w+ ){1,2}Requirements?:? (?=[A-Z])|^[-–*>·]+ ?|^\. |^[A-Z ]{6,40}: "
)
_ASIDE = re.compile(
    r" [–—-] |,? (?:including|such as|in order to|to ensure|as well as|while) "
    r"|, (?:which|ensuring|(?:at least )?\w+ (?:\(\d+\) )?(?:years?|months) of) "
)
_LOOSE_END = re.compile(r"(?:[;,. ] ?(?:or|and|and/or))?[ .,;:*¿]{0,4}$", re.IGNORECASE)


def without_legalese(sentence: str) -> str:
    plain = _LEGALESE.sub("", _CAPTION.sub("", sentence))
    return re.sub(r"(?i)\bbaccalaureate(?: degree)?", "bachelor’s degree", plain)


def statements(sentence: str) -> list[str]:
    """Usually one. A long run of clauses gives several."""
    plain = _THE_DUTIES_ABOVE.sub(" related to this job", without_legalese(sentence))
    clauses = plain.split("; ") if len(plain) > MAX_LENGTH else [plain]
    parts = [_LEAD_IN.sub("", clause) for clause in clauses]
    # A clause like "in fiscal management" cannot stand without the one before it.
    whole = parts[:1] + [part for part in parts[1:] if not re.match(r"(?:in|of|to) ", part)]
    tidy = (_LOOSE_END.sub("", _shortened(part)) for part in whole)
    return [_capitalised(text) for text in tidy if any(map(str.isalpha, text))]


def _shortened(text: str) -> str:
    """The text up to its last aside that fits, or failing that its last comma or word."""
    if len(text) <= MAX_LENGTH:
        return text
    asides = [aside.start() for aside in _ASIDE.finditer(text, 30, MAX_LENGTH)]
    if closed := [end for end in asides if text.count("(", 0, end) <= text.count(")", 0, end)]:
        return text[: closed[-1]]
    end = max(text.rfind(", ", 100, MAX_LENGTH), 0) or text.rfind(" ", 100, MAX_LENGTH)
    return f"{text[: end if end > 0 else MAX_LENGTH - 1]}…"


def _capitalised(text: str) -> str:
    """With a capital first letter, unless it starts with a name like iOS."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
