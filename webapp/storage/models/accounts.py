"""Researchers, and how they prove who they are."""

import secrets

from sqlalchemy import Double
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.storage import Base
from webapp.storage.models.columns import NO_REUSE, now, owned_by


class User(Base):
    __tablename__ = "users"
    __table_args__ = NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    # Cookies carry this instead of the id, so that replacing it signs the user out everywhere.
    session_key: Mapped[str] = mapped_column(unique=True, default=lambda: secrets.token_urlsafe())
    is_admin: Mapped[bool] = mapped_column(default=False)

    is_authenticated = is_active = True
    is_anonymous = False

    def get_id(self) -> str:
        return self.session_key


class SignIn(Base):
    """One browser's session. Its cookie works only while this row exists."""

    __tablename__ = "sign_ins"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = owned_by("users")
    expires_at: Mapped[float] = mapped_column(Double)


class AccountLink(Base):
    """A one-time link that sets a user's password or, without a user, makes the first account."""

    __tablename__ = "account_links"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int | None] = owned_by("users")
    expires_at: Mapped[float] = mapped_column(Double)
    # The id of the administrator who made it, unless a command did.
    made_by: Mapped[int | None]

    user: Mapped[User | None] = relationship()


class ApiToken(Base):
    __tablename__ = "api_tokens"
    __table_args__ = NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = owned_by("users")
    label: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[float] = mapped_column(Double, default=now)
