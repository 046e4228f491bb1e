"""One dotlab for a test, with shortcuts for what researchers and participants do."""

from contextlib import contextmanager
from functools import cache

from werkzeug.security import generate_password_hash

from webapp import accounts, studies
from webapp.app import create_app
from webapp.definition import parse_definition
from webapp.jobs.upkeep import catch_up
from webapp.storage import db
from webapp.storage.models import Membership

PASSWORD = "a long enough password"
SMALL_STUDY = {
    "title": "A small study",
    "stimuli": [{"name": "random", "generator": "random", "dots": [6, 8], "count": 2}],
    "practice_trials": 0,
}


@cache
def password_hash():
    return generate_password_hash(PASSWORD, "pbkdf2:sha256:1")


class Lab:
    def __init__(self, settings):
        self.settings = settings
        self.app = create_app(settings)
        self.client = self.app.test_client()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with self.app.app_context():
            db.engine.dispose()

    @contextmanager
    def session(self):
        """The database, committed at the end. Make no requests inside it."""
        with self.app.app_context():
            yield db.session
            db.session.commit()

    def study(self, slug="small", state="open", **changes):
        with self.session():
            study = studies.create_study(slug, parse_definition(SMALL_STUDY | changes))
            for step in {"draft": [], "open": ["open"]}.get(state, ["open", state]):
                studies.set_state(study, step)
        return slug

    def user(self, name="admin", is_admin=True, **roles):
        """An account with PASSWORD and a role in each named study. Returns its API token."""
        with self.session() as session:
            user = accounts.find_user(name) or accounts.add_user(name, is_admin)
            user.password_hash = password_hash()
            for slug, role in roles.items():
                study_id = studies.find_study(slug).id
                session.merge(Membership(study_id=study_id, user_id=user.id, role=role))
            return accounts.new_api_token(user, "tests")

    def researcher(self, name="admin", is_admin=True, **roles):
        """A test client that acts as this user, by API token."""
        client = self.app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.user(name, is_admin, **roles)}"
        return client

    def enter(self, participant_id, slug="small", **fields):
        body = {"participant_id": participant_id, "consent": True, **fields}
        reply = self.client.post(f"/api/studies/{slug}/participants", json=body)
        assert reply.status_code == 200, reply.json
        return Person(self.client, reply.json)

    def catch_up(self):
        """Run waiting jobs and score new trials, as the worker would."""
        with self.session():
            catch_up()


class Person:
    def __init__(self, client, entry):
        self.client, self.entry = client, entry
        self.headers = {"Authorization": f"Bearer {entry['token']}"}

    def trials(self):
        return self.client.get("/api/participant/trials", headers=self.headers).json["trials"]

    def put(self, index, **body):
        body = {"groups": [[0, 1]], "duration_ms": 3000} | body
        return self.client.put(f"/api/participant/trials/{index}", json=body, headers=self.headers)

    def post(self, action, **body):
        return self.client.post(f"/api/participant/{action}", json=body, headers=self.headers)

    def complete(self, **body):
        for index in range(self.entry["trial_count"]):
            assert self.put(index, **body).status_code in (200, 201)
        return self
