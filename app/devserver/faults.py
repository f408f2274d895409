"""What can be made to go wrong. Each field is also a flag, and a key of `PUT /dev/faults`."""

from pydantic import BaseModel, ConfigDict, Field


class Faults(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    latency: float = Field(0, ge=0, le=60, description="Delay each API request this long.")
    slow_scores: float = Field(0, ge=0, le=3600, description="Make each score take this long.")
    backlog: bool = Field(False, description="Keep every score pending.")
    failing_scores: bool = Field(False, description="Fail every score.")
    unavailable: bool = Field(False, description="Answer each API request with 503.")
    rate_limited: bool = Field(False, description="Answer each API request with 429.")
    retry_after: int = Field(5, ge=0, le=3600, description="Retry-After for those two; 0 omits it.")
    lost_replies: bool = Field(False, description="Apply each API request, then lose its reply.")
    held_polls_off: bool = Field(False, description="Answer each poll at once.")

    @property
    def affects_scores(self) -> bool:
        return bool(self.slow_scores or self.backlog or self.failing_scores)
