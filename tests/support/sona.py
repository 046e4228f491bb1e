"""A local mock of SONA's server-side credit service."""

import threading
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

TOKEN = "9185d436e5f94b1581b0918162f6d7e8"
REPLY = (
    '<WebstudyCreditResponse xmlns="urn:sona"><WebstudyCreditResult xmlns:a="urn:sona:data">'
    "<a:Errors>{errors}</a:Errors><a:Result>{result}</a:Result>"
    "</WebstudyCreditResult></WebstudyCreditResponse>"
)


def refusal(reason):
    return 200, {}, REPLY.format(errors=f"<a:string>{escape(reason)}</a:string>", result="")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query, mock = dict(parse_qsl(urlsplit(self.path).query)), self.server
        mock.calls.append(query)
        reply = mock.script.pop(0) if mock.script else self._answer(query)
        if reply is None:  # it hangs up
            return
        status, headers, body = reply
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def _answer(self, query):
        token, student = query["credit_token"], query["survey_code"]
        if token != TOKEN:
            return refusal(f"Invalid credit token {token.upper()} for <b>{student}</b>.")
        self.server.granted.append(student)
        return 200, {}, REPLY.format(errors="", result="<a:credit_status>G</a:credit_status>")

    def log_message(self, *_):
        pass


@contextmanager
def mock_sona():
    """It gives the replies in `script` first, and then grants credit for `TOKEN`."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as mock:
        mock.calls, mock.script, mock.granted = [], [], []
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        yield mock
        mock.shutdown()


def recruitment(mock, token=TOKEN):
    site = f"http://127.0.0.1:{mock.server_port}/"
    return {"service": "sona", "sona": {"site": site, "experiment_id": 7, "credit_token": token}}
