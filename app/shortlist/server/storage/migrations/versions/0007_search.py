"""Phrases in the index, groups of postings, and when a job arrived."""

import sqlalchemy as sa
from alembic import op

from shortlist.server.catalogue.groups import group_key
from shortlist.server.catalogue.terms import posting_terms
from shortlist.server.postings.posting import Posting

revision = "0007"
down_revision = "0006"

JOBS_AT_ONCE = 500

_POSTINGS = sa.text(
    """
    SELECT number, reference, title, employer, location, remote, hybrid, category, employment_type,
        description, qualifications, preferred
    FROM jobs JOIN job_texts USING (number)
    WHERE number > :after ORDER BY number LIMIT :limit
    """
)


def upgrade() -> None:
    op.add_column("jobs", sa.Column("group_key", sa.Text(), nullable=False, server_default=""))
    op.add_column("jobs", sa.Column("first_seen", sa.Double()))
    if op.get_bind().dialect.name == "sqlite":
        op.execute("DROP TABLE job_index")
        read_jobs_again()
        create_sqlite_index()
    else:
        op.execute("DROP INDEX job_index")
        op.execute("DROP FUNCTION split_terms")
        read_jobs_again()
        create_postgresql_index()


def read_jobs_again() -> None:
    """Terms and keys are made by today's code, since they must agree with today's searches."""
    connection = op.get_bind()
    after = 0
    while rows := connection.execute(_POSTINGS, {"after": after, "limit": JOBS_AT_ONCE}).all():
        values = []
        for row in rows:
            fields = row._asdict()
            after = fields.pop("number")
            posting = Posting(**fields)
            values.append({"n": after, "terms": posting_terms(posting), "key": group_key(posting)})
        connection.execute(sa.text("UPDATE jobs SET group_key = :key WHERE number = :n"), values)
        connection.execute(sa.text("UPDATE job_terms SET terms = :terms WHERE number = :n"), values)


def create_sqlite_index() -> None:
    op.execute(
        """
        CREATE VIRTUAL TABLE job_index USING fts5(
            terms, content=job_terms, content_rowid=number, columnsize=0,
            tokenize="ascii tokenchars '+#._'"
        )
        """
    )
    op.execute("INSERT INTO job_index (job_index) VALUES ('rebuild')")


def create_postgresql_index() -> None:
    # The cost tells the planner that splitting every row is far slower than the index. In the "C"
    # collation, terms are compared as bytes, which is several times faster.
    op.execute(
        """
        CREATE FUNCTION terms_and_pairs(terms text) RETURNS text[]
        LANGUAGE plpgsql IMMUTABLE COST 5000
        AS $$
        DECLARE
            every text[] := string_to_array(terms, ' ');
            unpaired CONSTANT text[] := '{_,and,the,of,to,in,a,for,or,with,as,be,is,on,by,at,an}';
        BEGIN
            RETURN every || ARRAY(
                SELECT one || ' ' || next FROM unnest(every, every[2:]) AS pair(one, next)
                WHERE one <> ALL (unpaired) AND next <> ALL (unpaired)
                AND NOT starts_with(one, 'r_')
            );
        END $$
        """
    )
    op.execute('CREATE INDEX job_index ON job_terms USING gin (terms_and_pairs(terms) COLLATE "C")')
