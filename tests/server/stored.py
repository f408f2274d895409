"""Jobs as the database holds them."""

from dataclasses import fields

from sqlalchemy import func, select

from shortlist.server.catalogue import jobs
from shortlist.server.postings.posting import Posting


def posting(connection, id):
    if job := jobs.job(connection, id):
        row = {**job, **jobs.texts(connection, job["number"])}
        return Posting(**{field.name: row[field.name] for field in fields(Posting)})
    return None


def count(connection):
    return connection.scalar(select(func.count()).where(jobs.LISTED))
