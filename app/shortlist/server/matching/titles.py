"""Telling a job's title from its employer's name, in a line of a résumé."""

import re

_OCCUPATIONS = frozenset(
    re.findall(
        r"\w+",
        """
        accountant actor actuary adjuster administrator adviser advisor advocate agent aide analyst
        apprentice architect artist assembler assistant associate attendant attorney auditor baker
        banker barber barista bartender bookkeeper broker buyer caregiver caretaker carpenter
        caseworker cashier chef chemist chief cleaner clerk clinician coach consultant contractor
        controller cook coordinator copywriter counsel counsellor counselor custodian dentist
        designer detective developer dietitian director dispatcher doctor drafter driver economist
        editor educator electrician engineer estimator examiner executive fellow firefighter foreman
        founder gardener generalist guard handler handyman head helper host housekeeper hygienist
        inspector installer instructor intern interpreter investigator janitor journalist laborer
        labourer lawyer lead leader lecturer liaison librarian machinist manager mechanic midwife
        nanny nurse officer operator organizer owner painter paralegal paramedic partner pharmacist
        photographer physician pilot planner plumber porter practitioner president principal
        producer professor programmer prosecutor receptionist recruiter reporter representative
        researcher scientist secretary sergeant server solicitor specialist strategist
        superintendent supervisor surveyor teacher tech technician technologist teller tester
        therapist trainee trainer translator treasurer tutor underwriter vp waiter waitress welder
        worker writer
        """,
    )
)
_ENDING = re.compile(r"\w{3,}(?:er|or|ist|ian|ant|man)")
_GRADE = re.compile(r"(?: (?:level )?(?:i{1,3}|iv|\d))?(?: (?:of|for) .*)?$")

SURE = 3


def sureness(text: str) -> int:
    """That this is a title: 0 for "Alder Mills", 1 for "Tiler", `SURE` for "Head of Sales"."""
    words = re.findall(r"\w+", _GRADE.sub("", text.lower(), count=1))
    if not words or len(text.split()) > 6:
        return 0
    if words[-1] in _OCCUPATIONS:
        return SURE
    if not _OCCUPATIONS.isdisjoint(words):
        return 2
    return int(bool(_ENDING.fullmatch(words[-1])))
