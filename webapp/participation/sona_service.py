"""One request to a SONA site for one credit, and what its reply means."""

import re
from dataclasses import dataclass
from itertools import islice
from urllib.parse import quote_plus, urlsplit
from xml.etree import ElementTree

import requests

from webapp.definition.people import Sona

MAX_REPLY_KIB = 64
MAX_REASON_LENGTH = 300
# A grant whose reply was lost is asked for again. This is the wording of SONA's client-side page.
ALREADY_GRANTED = re.compile(r"already received credit|credit (was )?already received", re.I)


@dataclass(frozen=True)
class Failure:
    """`reason` is free of the token. `wait` is the least time before asking again, in seconds."""

    reason: str
    wait: float = 0


def ask_for_credit(sona: Sona, survey_code: str) -> Failure | None:
    site = urlsplit(sona.site)
    try:
        with requests.get(
            f"{site.scheme}://{site.netloc}/services/SonaAPI.svc/WebstudyCredit",
            {
                "experiment_id": str(sona.experiment_id),
                "credit_token": sona.credit_token,
                "survey_code": survey_code,
            },
            timeout=10,
            allow_redirects=False,
            stream=True,
        ) as response:
            content = b"".join(islice(response.iter_content(1024), MAX_REPLY_KIB))
    # Their texts hold the token, so they are neither shown nor logged.
    except requests.exceptions.SSLError:
        return Failure("no secure connection to the site could be made; check its address")
    except requests.RequestException:
        return Failure("the site did not answer")
    status, errors = _read(content)
    if (response.ok and status == "G") or ALREADY_GRANTED.search(errors):
        return None
    seconds = response.headers.get("Retry-After", "")
    wait = float(seconds) if seconds.isdecimal() else 0
    if said := errors or (response.ok and status and f"the credit status is {status}"):
        return Failure(f"SONA says: {_fit_to_show(said, sona.credit_token)}", wait)
    return Failure(_unexpected(response.status_code), wait)


def _read(content: bytes) -> tuple[str, str]:
    """The credit's status and the errors. Both are empty if the reply is not SONA's."""
    try:
        reply = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError):  # the last two: its encoding
        return "", ""
    errors = (text for each in reply.iterfind(".//{*}Errors") for text in each.itertext())
    return reply.findtext(".//{*}credit_status", "").strip(), " ".join(" ".join(errors).split())


def _fit_to_show(text: str, token: str) -> str:
    spellings = "|".join(map(re.escape, (quote_plus(token), token)))
    return re.sub(spellings, "[token]", text, flags=re.I)[:MAX_REASON_LENGTH]


def _unexpected(status: int) -> str:
    if status == 429:
        return "the site answered 429: too many requests"
    if 300 <= status < 400:
        return f"the site answered {status}, a redirect; check its address"
    return f"the site answered {status}, and not as SONA does; it may be under maintenance"
