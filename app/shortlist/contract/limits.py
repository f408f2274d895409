"""The limits that both the server and the pages know. This also runs on MicroPython."""

MAX_HOLD_SECONDS = 25
# Job ids in one poll or read, and in the list of cards that the Carousel already has.
MAX_IDS = 100
MAX_EXCLUDED = 200
JOBS_PER_PAGE = 20
MAX_QUERY_CHARACTERS = 1000

MAX_BATCH_PARTS = 50
MAX_REPORTS = 200
MAX_BODY_BYTES = 1024 * 1024

MAX_UPLOAD_BYTES = 5 * 1024 * 1024
MAX_RESUME_CHARACTERS = 100_000
