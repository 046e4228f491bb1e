"""Reaching a study by its link."""

import re
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from webapp.simulation.player import Send


def connect(link: str) -> tuple[Send, str]:
    """A sender for the link's server, and the study's slug."""
    parts = urlsplit(link)
    found = re.fullmatch(r"(.*)/s/([^/]+)/?", parts.path)
    if parts.scheme not in ("http", "https") or found is None:
        raise ValueError("give the study's link, such as http://127.0.0.1:8000/s/demo")
    root = f"{parts.scheme}://{parts.netloc}{found[1]}"
    session = requests.Session()
    # Every participant request is safe to repeat.
    retry = Retry(5, backoff_factor=0.2, status_forcelist=(502, 503), allowed_methods=None)
    session.mount(root, HTTPAdapter(max_retries=retry))

    def send(
        method: str, path: str, token: str | None, body: dict[str, Any] | None
    ) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            response = session.request(method, root + path, json=body, headers=headers, timeout=60)
            reply: dict[str, Any] = response.json()
        except requests.RequestException:
            raise ValueError(f"no dotlab server answers at {root}") from None
        if not response.ok:
            raise ValueError(reply.get("error", response.reason))
        return reply

    return send, found[2]
