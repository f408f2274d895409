"""What a visitor says that they are looking for. It shifts the order of their best matches."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from shortlist.contract.limits import MAX_AVOIDED, MAX_PREFERENCE_CHARACTERS, MAX_ROLES

Words = Annotated[str, Field(max_length=MAX_PREFERENCE_CHARACTERS)]


class Preferences(TypedDict):
    """The roles that they want, and words or phrases to avoid."""

    roles: Annotated[list[Words], Field(max_length=MAX_ROLES)]
    avoid: Annotated[list[Words], Field(max_length=MAX_AVOIDED)]


class SavedPreferences(Preferences):
    """`at` is that of the report that set them, or 0."""

    at: int
