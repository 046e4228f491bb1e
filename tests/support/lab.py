"""One dotlab for a test, with shortcuts for what researchers and participants do."""

from contextlib import contextmanager
from functools import cache, cached_property

from click.testing import CliRunner
from sqlalchemy import select, update
from werkzeug.security import generate_password_hash

from webapp.accounts import users
from webapp.app import create_app
from webapp.cli import main
from webapp.definition import parse_definition
from webapp.participation.answers import unpack_body
from webapp.storage import db
from webapp.storage.models import Membership, Participant, Trial
from webapp.studies import lifecycle
from webapp.worker.scorer import catch_up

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
        self.close()

    def close(self):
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
            study = lifecycle.create_study(
                slug, parse_definition(SMALL_STUDY | changes, any_grid=True)
            )
            for step in {"draft": [], "open": ["open"]}.get(state, ["open", state]):
                lifecycle.set_state(study, step)
        return slug

    def user(self, name="admin", is_admin=True, **roles):
        """An account with PASSWORD and a role in each named study. Returns its API token."""
        with self.session() as session:
            user = users.find_user(name) or users.add_user(name, is_admin)
            user.password_hash = password_hash()
            for slug, role in roles.items():
                study_id = lifecycle.find_study(slug).id
                session.merge(Membership(study_id=study_id, user_id=user.id, role=role))
            return users.new_api_token(user, "tests")

    def researcher(self, name="admin", is_admin=True, **roles):
        """A test client that acts as this user, by API token."""
        client = self.app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.user(name, is_admin, **roles)}"
        return client

    def revise(self, slug="small", **changes):
        """A new version, or draft, with these settings replaced."""
        definition = self.admin.get(f"/api/studies/{slug}/definition").json | changes
        reply = self.admin.put(f"/api/studies/{slug}/definition", json=definition)
        assert reply.status_code == 200, reply.json

    def set_state(self, state, slug="small"):
        assert (
            self.admin.put(f"/api/studies/{slug}/state", json={"state": state}).status_code == 200
        )

    def preview_key(self, slug="small", researcher=None):
        link = (researcher or self.admin).get(f"/studies/{slug}/preview").location
        return link.partition("preview=")[2]

    def visit(self, action, participant_id, slug="small", **fields):
        """The reply to a request that needs no token."""
        body = {"participant_id": participant_id, **fields}
        return self.client.post(f"/api/studies/{slug}/{action}", json=body)

    def enter(self, participant_id, slug="small", **fields):
        reply = self.visit("participants", participant_id, slug, consent=True, **fields)
        assert reply.status_code == 200, reply.json
        return Person(self.client, reply.json)

    @cached_property
    def admin(self):
        return self.researcher()

    def roster(self, slug="small", **query):
        return self.admin.get(f"/api/studies/{slug}/participants", query_string=query).json[
            "participants"
        ]

    def scores(self, slug="small", **query):
        """The live leaderboard, by model."""
        reply = self.admin.get(f"/api/studies/{slug}/scores", query_string=query)
        return {row["model"]: row for row in reply.json["scores"]}

    def exclude(self, pseudonym, reason="careless", slug="small"):
        address = f"/api/studies/{slug}/participants/{pseudonym}/exclusion"
        assert self.admin.put(address, json={"reason": reason}).status_code == 200

    def participant(self, recruiter_id):
        with self.session() as session:
            return session.scalars(select(Participant).filter_by(recruiter_id=recruiter_id)).one()

    def stored_trials(self):
        """Each stored body, in the order of participants and trials."""
        with self.session() as session:
            bodies = select(Trial.body).order_by(Trial.participant_id, Trial.position)
            return [unpack_body(body) for body in session.scalars(bodies)]

    def pass_time(self, minutes):
        """Move everything that participants did into the past."""
        with self.session() as session:
            session.execute(update(Participant).values(seen_at=Participant.seen_at - 60 * minutes))
            session.execute(update(Trial).values(saved_at=Trial.saved_at - 60 * minutes))

    def run(self, *arguments, status=0):
        """A `dotlab` command on this lab's data."""
        url = self.settings.database_url
        environment = {
            "DOTLAB_DATABASE_URL": url,
            "DOTLAB_DATA": None if url else str(self.settings.data),
        }
        result = CliRunner().invoke(
            main, list(map(str, arguments)), env=environment, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    def catch_up(self):
        """Run waiting jobs and score new trials, as the worker would."""
        catch_up(self.app)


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
