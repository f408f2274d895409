"""Delete my data. A new table is covered as soon as it has a column named `visitor`."""

from sqlalchemy import delete, select

from shortlist.server.catalogue.storing import delete_jobs
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import jobs, metadata, reports
from shortlist.server.visitors import profiles


def delete_visitor(database: Database, visitor_id: str) -> None:
    with database.write() as connection:
        if visitor := profiles.lock(connection, visitor_id):
            profiles.retire(connection, visitor)
            connection.execute(delete(reports).filter_by(owner=visitor_id))
            for table in metadata.tables.values():
                if "visitor" in table.c:
                    connection.execute(delete(table).filter_by(visitor=visitor_id))
            pasted = select(jobs.c.number).filter_by(owner=visitor_id)
            if numbers := connection.scalars(pasted).all():
                delete_jobs(connection, numbers)
    database.erase_deleted()
