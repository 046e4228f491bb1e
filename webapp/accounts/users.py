"""Experimenters' accounts, their sessions, one-time links and API tokens."""

import hashlib
import re
import secrets
from functools import cache

from sqlalchemy import delete, or_, select, update
from werkzeug.security import check_password_hash, generate_password_hash

from webapp.storage import db
from webapp.storage.models import AccountLink, ApiToken, Membership, Study, User, now
from webapp.storage.models.accounts import SignIn
from webapp.studies import audit
from webapp.studies.lifecycle import lock

LINK_DAYS = 7
SESSION_DAYS = 14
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


def delete_user(user: User, administrator: User) -> list[Study]:
    """The administrator becomes the owner of the studies returned, which would have had none."""
    if user.id == administrator.id:
        raise ValueError("you cannot delete your own account.")
    # Two administrators who delete each other at once must not both succeed.
    for key in sorted((user.id, administrator.id)):
        db.session.execute(update(User).filter_by(id=key).values(name=User.name))
    if not db.session.scalar(select(User.id).filter_by(id=administrator.id)):
        raise ValueError("your own account has just been deleted.")
    owned = select(Study).join(Membership).filter_by(user_id=user.id, role="owner")
    inherited = []
    for study in db.session.scalars(owned.order_by(Study.id)).all():
        lock(study)
        owners = select(Membership.user_id).filter_by(study_id=study.id, role="owner")
        if db.session.scalars(owners).all() == [user.id]:
            db.session.merge(Membership(study_id=study.id, user_id=administrator.id, role="owner"))
            audit.record(study, "took over from a deleted account", user.name)
            inherited.append(study)
    audit.record(None, "deleted an account", user.name)
    _end_access(user)
    db.session.delete(user)
    return inherited


def new_link(user: User | None, made_by: int | None = None) -> str:
    """The secret of a link that sets `user`'s password, or creates the first account."""
    secret = secrets.token_urlsafe(24)
    if user is not None:
        db.session.execute(delete(AccountLink).filter_by(user_id=user.id))
        audit.record(None, "made a password link", user.name)
    expiry = now() + LINK_DAYS * 86_400
    db.session.add(
        AccountLink(digest=digest(secret), user=user, expires_at=expiry, made_by=made_by)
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
    spent = delete(AccountLink).filter_by(user_id=link.user_id)
    if not db.session.connection().execute(spent).rowcount:
        raise ValueError("This link has just been used.")
    user = user or add_user(name, is_admin=True)
    set_password(user, password)
    return user


def set_password(user: User, password: str) -> None:
    """Also ends all that someone who knew the old password could have kept."""
    if len(password) < MIN_PASSWORD_LENGTH:
        raise ValueError(f"Choose a password of at least {MIN_PASSWORD_LENGTH} characters.")
    user.password_hash = generate_password_hash(password)
    user.session_key = secrets.token_urlsafe()
    _end_access(user)
    audit.record(None, "set a password", actor=user.name)
    db.session.commit()


def check_password(name: str, password: str) -> User | None:
    user = find_user(name)
    # An unknown name takes as long as a wrong password.
    stored = user.password_hash if user and user.password_hash else _decoy_hash()
    return user if check_password_hash(stored, password) else None


def start_session(user: User) -> str:
    """The secret for this browser's cookie."""
    secret, expiry = secrets.token_urlsafe(), now() + SESSION_DAYS * 86_400
    db.session.execute(delete(SignIn).where(SignIn.expires_at < now()))
    db.session.add(SignIn(digest=digest(secret), user_id=user.id, expires_at=expiry))
    db.session.commit()
    return secret


def end_session(secret: str) -> None:
    db.session.execute(delete(SignIn).filter_by(digest=digest(secret)))
    db.session.commit()


def user_by_session(session_key: str, secret: str) -> User | None:
    user = select(User).filter_by(session_key=session_key).join(SignIn)
    return db.session.scalar(user.where(SignIn.digest == digest(secret), SignIn.expires_at > now()))


def new_api_token(user: User, label: str) -> str:
    token = "dotlab_" + secrets.token_urlsafe(32)
    label = label.strip()[:100] or "unnamed"
    db.session.add(ApiToken(user_id=user.id, label=label, digest=digest(token)))
    audit.record(None, "made an API token", label)
    db.session.commit()
    return token


def user_by_api_token(token: str) -> User | None:
    return db.session.scalar(select(User).join(ApiToken).filter_by(digest=digest(token)))


def _end_access(user: User) -> None:
    for table in (SignIn, ApiToken):
        db.session.execute(delete(table).filter_by(user_id=user.id))
    links = or_(AccountLink.user_id == user.id, AccountLink.made_by == user.id)
    db.session.execute(delete(AccountLink).where(links))


@cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_urlsafe())
