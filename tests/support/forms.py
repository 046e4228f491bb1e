"""A test client that signs in and sends forms as a browser does."""

import re

from tests.support.lab import PASSWORD


def csrf_token(client, page="/login"):
    return re.search(r'name="csrf-token" content="([^"]+)', client.get(page).text)[1]


def submit(client, address, page="/login", **fields):
    return client.post(address, data={"csrf_token": csrf_token(client, page), **fields})


def signed_in(lab, name="admin"):
    client = lab.app.test_client()
    assert submit(client, "/login", name=name, password=PASSWORD).status_code == 302
    return client
