"""Reading a booklet's page as its printer would, and changing its study."""

import re
from html import unescape

from sqlalchemy import select

from webapp.definition import parse_definition
from webapp.participation.exclusion import let_start_over
from webapp.storage.models import Participant
from webapp.studies import lifecycle


def booklet(lab, slug="small", table="", **query):
    address = f"/studies/{slug}/booklet" + (f"/{table}.csv" if table else "")
    reply = lab.admin.get(address, query_string=query)
    assert reply.status_code == 200, reply.text
    return reply.text


def sheets(page):
    """The HTML of each printed sheet, the cover first."""
    return re.findall(r'<section class="sheet.*?</section>', page, re.DOTALL)


def stamps(page):
    footers = [re.search("<footer.*</footer>", sheet)[0] for sheet in sheets(page)]
    return {unescape(re.sub("<.*?>", "", footer)) for footer in footers}


def drawn(page):
    return re.findall('<g class="pattern".*?</g>', page)


def named(key):
    return re.findall(r"\d–\d+ · (.*?), presentation", key)


def revise(lab, slug="small", **changes):
    with lab.session():
        study = lifecycle.find_study(slug)
        current = lifecycle.design_of(study.version).definition.to_dict()
        lifecycle.revise(study, parse_definition(current | changes))


def start_over(lab, pseudonym):
    with lab.session() as session:
        let_start_over(session.scalars(select(Participant).filter_by(pseudonym=pseudonym)).one())
