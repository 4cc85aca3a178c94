"""Files that wait between their preview and their import. They are in the database, since any worker may get either."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select

from storeops.core.request import checked_id, new_id
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.web.tables import uploads

_KEPT = timedelta(hours=1)


class Upload(NamedTuple):
    id: str
    name: str
    content: bytes


class Uploads:
    """One user's. Each has one file at a time."""

    def __init__(self, database: Database, user_id: str) -> None:
        self._database, self._user_id = database, user_id

    def keep(self, name: str, content: bytes, upload_id: str | None = None) -> str:
        now, upload_id = datetime.now(UTC), upload_id or new_id()
        row = {"id": upload_id, "user_id": self._user_id, "name": name, "content": content}
        replaced = (uploads.c.user_id == self._user_id) | (uploads.c.expires_at < stamp(now))
        with self._database.statement() as connection:
            connection.execute(uploads.delete().where(replaced))
        with self._database.statement() as connection:
            connection.execute(uploads.insert().values(**row, expires_at=stamp(now + _KEPT)))
        return upload_id

    def find(self, upload_id: str) -> Upload | None:
        own = select(*uploads.c[*Upload._fields]).filter_by(id=checked_id("file", upload_id), user_id=self._user_id)
        with self._database.connect() as connection:
            row = connection.execute(own.where(uploads.c.expires_at >= stamp(datetime.now(UTC)))).first()
        return Upload(*row) if row else None

    def take(self, upload: Upload) -> bool:
        """True for just one of those who try at once."""
        with self._database.statement() as connection:
            return bool(connection.execute(uploads.delete().filter_by(id=upload.id)).rowcount)
