"""The sentence classifier.

It learns from SkillSpan's `train` (Zhang, Jensen, Sonniks and Plank, NAACL 2022; MIT), labelled by
its authors' annotators; from model-labelled sentences of New York City's postings and of fictional
ones; and from lists whose heading or column already says what they are.
"""

import random
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bench.fitting.openers import fit_openers
from bench.quality import data
from shortlist.server.matching.classifier import KINDS, WEIGHTS, Classifier, features, tokens
from shortlist.server.matching.outline import Sentence, outline
from shortlist.server.postings.posting import Posting
from shortlist.server.postings.samples import sample_postings

LABELS = Path(__file__).with_name("labels")
_HEADINGS = {
    "preferred": r"^preferred|nice.to|bonus|desirable",
    "required": r"^(?:minimum |required )?(?:qualifications|requirements|skills)\W*$|about you"
    r"|your profile|you bring|who you are",
    "duty": r"responsibilities|duties|you.{0,6} do|tasks",
}


@dataclass(frozen=True)
class Example:
    sentence: Sentence
    asks: bool | None
    kind: str | None
    weight: float = 1


def fit(skillspan: Collection[str]) -> Classifier:
    """`skillspan` names the postings of `train` to learn from."""
    nyc = [job for job in data.nyc_jobs() if data.is_for_tuning(job)]
    lined, flat = (
        [job for job in data.skillspan_jobs("train", joiner) if job.reference in skillspan]
        for joiner in "\n "
    )
    openers = frozenset(fit_openers(nyc + lined))
    examples = [
        *_from_skillspan(lined + flat, openers),
        *_from_nyc(nyc, openers),
        *_from_samples(openers),
        *_from_trades(),
    ]
    verbs = _verbs(examples)
    # Many postings have neither headings nor columns, so the words alone must do as well.
    examples += [
        replace(
            e, sentence=Sentence(e.sentence.text, "", "description", False), weight=e.weight / 3
        )
        for e in examples
        if e.kind != "preferred"
    ]
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(features(example.sentence, verbs) for example in examples)
    weights = np.vstack(
        [
            _regression(matrix, [e.asks for e in examples], examples),
            _regression(matrix, [e.kind and KINDS.index(e.kind) for e in examples], examples),
        ]
    ).T
    kept = np.flatnonzero(np.abs(weights).max(axis=1) > 0.25)
    names = vectorizer.get_feature_names_out()
    kept = np.union1d(kept, np.flatnonzero(names == "always"))
    rows = {name: row for row, name in enumerate(names[kept])}
    return Classifier(rows, weights[kept].astype(np.float32), openers, verbs)


def save(classifier: Classifier) -> None:
    np.savez_compressed(
        WEIGHTS,
        features=np.array(list(classifier.rows)),
        weights=classifier.weights.astype(np.float16),
        verbs=np.array(sorted(classifier.verbs)),
        openers=np.array(sorted(classifier.openers)),
    )


def _verbs(examples: list[Example]) -> frozenset[str]:
    duties, others = Counter[str](), Counter[str]()
    for example in examples:
        if example.kind or not example.asks:
            (duties if example.kind == "duty" else others).update(tokens(example.sentence.text)[:1])
    return frozenset(word for word, count in duties.items() if count >= 2 + others[word])


def _regression(matrix, labels: list, examples: list[Example]) -> np.ndarray:
    known = [row for row, label in enumerate(labels) if label is not None]
    model = LogisticRegression(C=6, fit_intercept=False, max_iter=300)
    model.fit(matrix[known], [labels[r] for r in known], [examples[r].weight for r in known])
    return model.coef_


def _kind_by_place(sentence: Sentence) -> str | None:
    if sentence.part == "preferred":
        return "preferred"
    found = (k for k, pattern in _HEADINGS.items() if re.search(pattern, sentence.heading, re.I))
    kind = next(found, None)
    wished = re.search(r"prefer|a plus|advantage|desirable|ideally|bonus", sentence.text)
    return "preferred" if kind == "required" and wished else kind


def _from_skillspan(jobs: list[Posting], openers: frozenset[str]) -> Iterator[Example]:
    labels = dict(data.rows(LABELS / "sentences.tsv"))
    for job in jobs:
        for sentence in outline(job, openers):
            asks = data.asks(sentence.text, data.skillspan("train")[job.reference])
            kind = labels.get(data.fingerprint(sentence.text), _kind_by_place(sentence))
            yield Example(sentence, asks, kind if asks and kind in KINDS else None, 0.5)


def _from_nyc(jobs: list[Posting], openers: frozenset[str]) -> Iterator[Example]:
    labels = dict(data.rows(LABELS / "sentences.tsv"))
    found = {data.fingerprint(s.text): s for job in jobs for s in outline(job, openers)}
    for name, sentence in found.items():
        if label := labels.get(name):
            yield _labelled(sentence, label, 2)
        elif sentence.listed and (kind := _kind_by_place(sentence)) and _is_plain(sentence):
            yield Example(sentence, True, kind, 0.25)


def _is_plain(sentence: Sentence) -> bool:
    return not re.search(r":$|as assigned|other duties|resume|apply", sentence.text, re.IGNORECASE)


def _from_samples(openers: frozenset[str]) -> Iterator[Example]:
    found = {s.text: s for job in sample_postings() for s in outline(job, openers)}
    for sentence in found.values():
        if sentence.part == "qualifications":
            yield _labelled(sentence, "required", 0.7)
        elif sentence.heading or sentence.part == "preferred":
            yield _labelled(sentence, _kind_by_place(sentence) or "other", 0.7)


def _from_trades() -> Iterator[Example]:
    chooser, label, headings = random.Random(0), "", [""]
    for [line] in data.rows(LABELS / "trades.txt"):
        if section := re.fullmatch(r"\[(\w+)\] (.*)", line):
            label, headings = section[1], section[2].split(" | ")
            yield from (
                _labelled(Sentence(h, "", "description", False), "other", 1) for h in headings
            )
            continue
        for heading in ("", *chooser.sample(headings, 2)):
            yield _labelled(
                Sentence(line, heading, "description", chooser.random() < 0.6), label, 1.5
            )


def _labelled(sentence: Sentence, label: str, weight: float) -> Example:
    return Example(sentence, label != "other", label if label in KINDS else None, weight)
