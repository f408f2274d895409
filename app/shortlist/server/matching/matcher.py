"""A résumé and a job in, a score and its reasons out."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from shortlist.server.matching.model import DIMENSIONS, Model, Vectors
from shortlist.server.matching.requirements import requirements
from shortlist.server.matching.resume import resume_lines
from shortlist.server.postings.posting import Posting

VERSION = "1"
"""Changes whenever an embedded job or a score made earlier would now come out differently."""


@dataclass(frozen=True, slots=True, eq=False)
class EmbeddedResume:
    lines: list[str]
    vectors: Vectors


@dataclass(frozen=True, slots=True)
class Match:
    score: int
    breakdown: dict[str, Any]


class Matcher:
    def __init__(self, model: Model) -> None:
        self._model = model

    def embed_job(self, posting: Posting) -> bytes:
        texts = [posting.title, *requirements(posting)]
        return json.dumps(texts).encode() + b"\n" + self._model.embed(texts).astype("<f2").tobytes()

    def embed_resume(self, text: str) -> EmbeddedResume:
        lines = resume_lines(text) or [""]
        return EmbeddedResume(lines, self._model.embed(lines))

    def match(self, resume: EmbeddedResume, job: bytes) -> Match:
        head, _, body = job.partition(b"\n")
        likeness = np.frombuffer(body, "<f2").reshape(-1, DIMENSIONS) @ resume.vectors.T
        best = likeness.max(axis=1)
        title, *rest = (
            {"text": text, "met": met, "line": resume.lines[line] if met else None}
            for text, met, line in zip(
                json.loads(head), (best >= 0.5).tolist(), likeness.argmax(axis=1), strict=True
            )
        )
        score = 100 / (1 + np.exp(-12 * (0.3 * best[0] + 0.7 * best.mean() - 0.47)))
        return Match(round(float(score)), {"title": title, "requirements": rest})
