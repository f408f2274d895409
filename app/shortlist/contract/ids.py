"""The forms that ids take."""

from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, Field, GetPydanticSchema

# Needs no escape in a path or in a list with commas, and is never "." or "..".
JOB_ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"

JobId = Annotated[str, Field(pattern=f"^{JOB_ID_PATTERN}$")]
# Any spelling of a UUID is read, and becomes the usual one.
ReportId = Annotated[
    str, GetPydanticSchema(lambda _, schema_of: schema_of(UUID)), AfterValidator(lambda id: str(id))
]
