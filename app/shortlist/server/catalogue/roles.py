"""Other names for a role, and what abbreviations stand for."""

from collections import defaultdict

from shortlist.server.catalogue.terms import Phrase, terms, words

# Names on one line find one another. Those after a > are found, but do not find the others: they
# are narrower, or the first is an abbreviation that also means something else.
_TABLE = """
registered nurse, registered professional nurse, RN > staff nurse
licensed practical nurse, licensed vocational nurse, LPN, LVN
nurse practitioner, APRN > FNP
NP > nurse practitioner
nursing assistant, nurse aide, nursing aide, CNA > healthcare assistant
home health aide, HHA, home care aide, caregiver, carer, care assistant, personal care aide
doctor > physician, general practitioner
GP > general practitioner, family physician
PA > physician assistant, personal assistant
physical therapist, physiotherapist, physio
PT > physical therapist
OT > occupational therapist
speech therapist, speech language pathologist, speech pathologist, SLP
emergency medical technician, EMT > paramedic
radiographer, radiologic technologist, x-ray technician, x-ray tech, rad tech
sonographer, ultrasound technician, ultrasound technologist
lab technician, laboratory technician, lab tech
pharmacy technician, pharmacy tech
dietitian, dietician, nutritionist
veterinarian, veterinary surgeon
vet > veterinarian, veterinary
psychotherapist, mental health counselor, LMHC
counselor, counsellor
social worker > LCSW, LMSW
LCSW, licensed clinical social worker
caseworker, case worker, case manager
ICU, intensive care
ER > emergency room, emergency department
lawyer, attorney > solicitor, barrister, legal counsel, general counsel
solicitor > lawyer, attorney
paralegal, legal assistant
prosecutor > assistant district attorney
police officer, policeman, policewoman, patrol officer
cop > police officer
firefighter, fire fighter, fireman
security guard, security officer, watchman
correction officer, correctional officer, prison officer, prison guard
certified public accountant, CPA > chartered accountant
bookkeeper, book keeper, accounting clerk, accounts clerk
comptroller, financial controller
AP > accounts payable
AR > accounts receivable
buyer, purchasing agent, purchaser, procurement specialist
procurement, purchasing
chief executive officer, CEO
chief financial officer, CFO
chief operating officer, COO
chief technology officer, CTO
chief information officer, CIO
chief information security officer, CISO
vice president, VP
GM > general manager
PM > project manager, product manager, program manager
BA > business analyst
human resources, HR
recruiter, talent acquisition, headhunter
administrative assistant, admin assistant, office assistant > secretary
admin > administrative, administrator, administration
EA > executive assistant
receptionist, front desk
customer service, customer support, customer care
CSR > customer service representative
sales representative, sales rep, salesperson, salesman, saleswoman
sales associate, sales assistant, shop assistant, retail associate, store associate
SDR, sales development representative
BDR, business development representative
AE > account executive
cashier, checkout operator
realtor, real estate agent, estate agent
PR > public relations
SEO, search engine optimization, search engine optimisation
journalist, news reporter
copywriter, copy writer
software engineer, software developer, programmer, SWE, SDE > application developer
coder > programmer, software developer, software engineer
dev > developer
front end, frontend
back end, backend
full stack, fullstack
site reliability engineer, SRE
devops, dev ops
system administrator, sysadmin, system admin
database administrator, DBA
quality assurance, QA
quality control, QC
IT > information technology
help desk, helpdesk, service desk, desktop support, IT support, technical support
cybersecurity, cyber security, information security, infosec
machine learning, ML
artificial intelligence, AI
business intelligence, BI
user experience, UX
user interface, UI
GIS, geographic information system
javascript, JS
kubernetes, k8s
postgresql, postgres
teacher, schoolteacher > educator
teaching assistant, teacher assistant, teacher aide, paraprofessional, paraeducator
TA > teaching assistant
professor, lecturer
special education, SPED
ESL, ESOL, english as a second language
childcare, child care, daycare, day care
nanny, babysitter, au pair
postdoc, postdoctoral
intern, internship
janitor, custodian, cleaner > custodial
housekeeper, maid, room attendant
handyman, maintenance worker, maintenance technician
gardener, groundskeeper, landscaper
arborist, tree surgeon > forester, pruner
exterminator, pest control technician
carpenter, joiner
bricklayer, mason
pipefitter, pipe fitter, steamfitter, steam fitter
foreman, forewoman, foreperson
laborer, labourer
lineman, lineworker, line worker
HVAC, air conditioning
auto mechanic, car mechanic, automotive technician, vehicle technician
drafter, draftsman, draughtsman, CAD technician, CADD technician
PE > professional engineer, physical education
EHS, HSE, health and safety
urban planner, city planner, town planner
truck driver, trucker, lorry driver, HGV driver, CDL driver
CDL, commercial driver license
driver > chauffeur, motor vehicle operator
bus driver, bus operator
courier, delivery driver
forklift operator, forklift driver
warehouse worker, warehouse associate, warehouse operative, material handler
mail carrier, letter carrier, postman, mailman
garbage collector, refuse collector, sanitation worker
flight attendant, cabin crew
waiter, waitress, waitstaff > food server, restaurant server
bartender, barman, barmaid, bar staff
cook, chef
dishwasher, kitchen porter
hairdresser, hair stylist, hairstylist
beautician, esthetician, aesthetician, cosmetologist
personal trainer, fitness instructor, fitness trainer
translator, interpreter
"""


def _read(table: str) -> dict[Phrase, list[str]]:
    others: dict[Phrase, list[str]] = defaultdict(list)
    for line in table.strip().splitlines():
        equal, _, narrower = line.partition(" > ")
        names = [*equal.split(", "), *filter(None, narrower.split(", "))]
        for name in equal.split(", "):
            others[tuple(terms(name))] += [other for other in names if other != name]
    return dict(others)


OTHER_NAMES = _read(_TABLE)
LONGEST_NAME = max(map(len, OTHER_NAMES))
ROLE_WORDS = frozenset(words(_TABLE))
