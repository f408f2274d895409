"""The size of the largest request that is served."""

from shortlist.server import resumes

BODY_BYTES = 1024 * 1024
UPLOAD_BYTES = resumes.MAX_BYTES
UPLOAD_PATH = "/api/profile/file"
NESTING = 16
BATCH_PARTS = 50
REPORTS = 200
IDS = 100
QUERY_CHARACTERS = 1000
