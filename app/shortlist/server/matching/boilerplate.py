"""The parts of a posting that are about the employer or the hiring process, not the work.

The patterns are phrases, not single words, because one job's small print is another's duty:
"Administer health benefits" and "Investigate discrimination complaints" must survive.
"""

import re


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})", re.IGNORECASE)


_HEADING = _any_of(
    r"^about\b(?! (?:you|(?:the|this) (?:role|job|position|work|opportunity)))",
    r"who we are",
    r"^(?:our|the|your) (?:company|mission|values|story|culture|team|agency|division)\W*$",
    r"(?:company|agency|division|bureau) (?:description|overview|profile)|^life at",
    r"^(?:\w+ ){0,2}benefits\W*$|^benefits|perks|we offer|in it for you|you(?:.ll| will) get",
    r"^why\b|^compensation|^salary|^pay\b|^hours|^schedule|^(?:work )?location",
    r"to apply|^application (?:process|instr|deadline)|(?:hiring|interview) process",
    r"equal (?:employment|opportunity)|eeo\b|commitment to|^diversity|residency|55-a",
    r"core values|^details$",
    r"additional information|^(?:special |please )?notes?\W*$|loan forgiveness",
)

_SENTENCE = _any_of(
    # The employer about itself
    r"^(?:we|our|founded|established in)\b(?!.{0,30}\b(?:need|seek|look|want|hir|ideal))",
    r"(?:mission|vision) (?:of .{0,80})?is\b",
    r"is (?:the|one of the) .{0,30}(?:largest|oldest|leading)",
    r"^the (?:[\w’'&]+ ){0,5}(?:agency|bureau|company|department|division|office|unit)"
    r"(?: \(|,| of | for | \w+s )(?!.*\bwill\b)",
    # Equal opportunity
    r"equal (?:employment )?opportunity employer|without regard to|regardless of (?:race|age)",
    r"protected (?:status|characteristic|veteran)|encouraged to apply|55-a",
    r"(?:request|need|require)s? (?:an? )?(?:reasonable )?accommodation",
    # Eligibility
    r"residency (?:is|are|req)|citizenship (?:is )?req",
    r"(?:be|become) (?:an? )?(?:\w+ ){0,3}residents?\b|must reside",
    r"authori[sz]\w+ to work|work authori[sz]ation|(?:visa|provide) sponsorship|sponsorship is",
    r"(?:pass|subject to|undergo) .{0,30}(?:background|drug)|medical and physical req",
    # Civil service
    r"civil service (?:title|list|exam|status|crit)",
    r"permanent(?:ly)? (?:in|serving)|be permanent|exam (?:no|#|num)|may apply\W*$",
    r"a resident of|employment eligibility|pilot program is|auto-populated",
    r"(?:no student|students) (?:shall|may) be",
    r"(?:assignment|title) levels?\b|probationary|duration of (?:\w+ )?employment|open competitive",
    r"(?:be|is) substituted|may substitute|no formal educat|time of appointment,|be disqualified",
    r"(?:experience|education) (?:which is |that is )?equivalent|equivalent combination",
    r"(?:described|listed|mentioned|equivalent) (?:in|to) \W{0,2}\d|semester credits|^however",
    r"not (?:be )?accept(?:able|ed)|will be credited|conditioned upon",
    r"maintain th\w+ licen|in dismissal|of this experience",
    r"(?:described|listed) above$|areas described above",
    r"^(?:special note|[\w/ ]{0,25} requirements?)$",
    r"medical guidelines|be (?:medically )?examined|accommodations? will be|be terminated",
    r"appointing officer|^section \d|employees only|required for certain|certain assignments",
    # Applying
    r"time of application",
    r"to apply\b(?! \w+ (?:to|in)\b)(?:\W*$|[,:]| for| online| please)|apply (?:now|online|via|at)",
    r"cover letter|(?:your|a) r[eé]sum[eé]|job id|click (?:here|on)|https?:|www\.|\w@\w|please\b",
    r"(?:will|only|not) be (?:contacted|considered for)|selected for an interview|until filled",
    # Terms
    r"salary (?:range|is|of|will)|\$[\d,.]+ ?(?:-|–|to|per|an hour)",
    r"commensurate|competitive (?:pay|sal)",
    r"401\W?k|paid (?:time off|holidays|vacation)|loan forgiveness|benefits package|entitled to",
    r"work from home|remote work|hybrid (?:work|schedule|position|role)",
    r"job security|subject to change",
    r"^.{0,40}\b(?:other (?:\w+ ){0,2}|related |additional )(?:duties|tasks|assignments)",
)


def opens_boilerplate(heading: str) -> bool:
    return bool(_HEADING.search(heading))


def is_boilerplate(sentence: str) -> bool:
    return bool(_SENTENCE.search(sentence))
