"""Links with which a study's editors take it as a preview."""

from flask import current_app
from itsdangerous import BadData, URLSafeTimedSerializer

from webapp.storage import db
from webapp.storage.models import Membership, Study, User

PREVIEW_SECONDS = 7 * 86_400


def preview_key(study: Study, user: User) -> str:
    """Works in any state of the study, for a week, while `user` may edit it."""
    return _signer().dumps([study.id, user.id])


def is_preview_key(study: Study, key: str) -> bool:
    try:
        study_id, user_id = _signer().loads(key, max_age=PREVIEW_SECONDS)
    except BadData:
        return False
    user, member = db.session.get(User, user_id), db.session.get(Membership, (study.id, user_id))
    if study_id != study.id or user is None:
        return False
    return user.is_admin or (member is not None and member.role != "viewer")


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt="preview by")
