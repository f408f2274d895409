"""What to learn next."""

from shortlist.server.visitors.gaps import commonest
from tests.server.calls import A, B, C, scores, send, vote


def marks(*texts, kind="required", met=False):
    return [{"text": text, "kind": kind, "met": met, "line": None} for text in texts]


def test_one_requirement_in_different_words_counts_once_for_each_job():
    found = commonest(
        {
            "a": marks("Experience with AutoCAD", "Strong AutoCAD skills", "Fluent Spanish"),
            "b": marks("Proficiency in AutoCAD and Revit is preferred", kind="preferred"),
            "c": marks("Fluent Mandarin"),
        }
    )
    assert found[0] == {"text": "Strong AutoCAD skills", "jobs": ["a", "b"]}
    assert [gap["jobs"] for gap in found[1:]] == [["a"], ["c"]]


def test_different_credentials_in_one_field_are_different_gaps():
    asked = ["Master's degree in nursing", "Bachelor's degree in nursing", "Nursing license"]
    assert len(commonest({text: marks(text) for text in asked})) == 3


def test_duties_and_what_the_resume_shows_are_no_gaps():
    assert commonest({"a": marks("Welding", met=True) + marks("Sweeps up", kind="duty")}) == []


def test_only_kept_jobs_that_have_been_scored_count(client, worker):
    client.put("/api/profile", json={"resume": "Pastry chef. Baked bread and cakes."})
    send(client, vote(client, A, "yes"), vote(client, B, "no"), vote(client, C, "maybe"))
    scores(client, A, B)
    worker.drain()
    found = client.get("/api/shortlist/gaps").json()
    assert found["scored"] == 1
    assert {tuple(gap["jobs"]) for gap in found["gaps"]} == {(A,)}
