"""Experimenters' accounts, their one-time links and their API tokens."""

import hashlib
import re
import secrets
from functools import cache

from sqlalchemy import delete, select
from werkzeug.security import check_password_hash, generate_password_hash

from webapp import audit
from webapp.storage import db
from webapp.storage.models import AccountLink, ApiToken, User, now

LINK_DAYS = 7
MIN_PASSWORD_LENGTH = 10


def digest(secret: str) -> str:
    """What is stored in place of a random secret."""
    return hashlib.sha256(secret.encode()).hexdigest()


def any_account() -> bool:
    return db.session.scalar(select(User.id).limit(1)) is not None


def find_user(name: str) -> User | None:
    return db.session.scalar(select(User).filter_by(name=name.strip().lower()))


def add_user(name: str, is_admin: bool = False) -> User:
    """An account that nobody can sign in to until its link has been used."""
    name = name.strip().lower()
    if not re.fullmatch(r"[\w.@+-]{1,100}", name):
        raise ValueError("Use an email address, or a name of letters and digits with no spaces.")
    if find_user(name):
        raise ValueError(f"There is already an account named {name}.")
    user = User(name=name, is_admin=is_admin)
    db.session.add(user)
    db.session.flush()
    audit.record(None, "added an account", name)
    return user


def new_link(user: User | None) -> str:
    """The secret of a link that sets `user`'s password, or creates the first account."""
    secret = secrets.token_urlsafe(24)
    if user is not None:
        db.session.execute(delete(AccountLink).filter_by(user_id=user.id))
        audit.record(None, "made a password link", user.name)
    db.session.add(
        AccountLink(digest=digest(secret), user=user, expires_at=now() + LINK_DAYS * 86_400)
    )
    db.session.commit()
    return secret


def find_link(secret: str) -> AccountLink | None:
    link = db.session.get(AccountLink, digest(secret))
    if link is None or link.expires_at < now() or (link.user is None and any_account()):
        return None
    return link


def use_link(link: AccountLink, name: str, password: str) -> User:
    user = link.user
    # Whoever deletes the row has used the link, should two arrive together.
    spent = delete(AccountLink).filter_by(user_id=link.user_id).returning(AccountLink.digest)
    if not db.session.scalars(spent).all():
        raise ValueError("This link has just been used.")
    user = user or add_user(name, is_admin=True)
    set_password(user, password)
    return user


def set_password(user: User, password: str) -> None:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise ValueError(f"Choose a password of at least {MIN_PASSWORD_LENGTH} characters.")
    user.password_hash = generate_password_hash(password)
    user.session_key = secrets.token_urlsafe()
    audit.record(None, "set a password", actor=user.name)
    db.session.commit()


def check_password(name: str, password: str) -> User | None:
    user = find_user(name)
    # An unknown name takes as long as a wrong password.
    stored = user.password_hash if user and user.password_hash else _decoy_hash()
    return user if check_password_hash(stored, password) else None


def user_by_session(session_key: str) -> User | None:
    return db.session.scalar(select(User).filter_by(session_key=session_key))


def new_api_token(user: User, label: str) -> str:
    token = "dotlab_" + secrets.token_urlsafe(32)
    label = label.strip()[:100] or "unnamed"
    db.session.add(ApiToken(user_id=user.id, label=label, digest=digest(token)))
    audit.record(None, "made an API token", label)
    db.session.commit()
    return token


def user_by_api_token(token: str) -> User | None:
    return db.session.scalar(select(User).join(ApiToken).filter_by(digest=digest(token)))


@cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_urlsafe())
