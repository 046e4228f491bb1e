"""The least that a server can do with a trial: parse it, and make one synced insert."""

import json
import os
import sqlite3
import threading

from flask import Flask, request

app = Flask(__name__)
local = threading.local()


def connect(file: str) -> sqlite3.Connection:
    database = sqlite3.connect(file, timeout=60)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    database.execute("CREATE TABLE IF NOT EXISTS trials (token TEXT, position INTEGER, body TEXT)")
    return database


@app.put("/api/participant/trials/<int:index>")
def put_trial(index: int) -> dict[str, int]:
    if not hasattr(local, "database"):
        local.database = connect(os.environ["BARE_DATABASE"])
    row = request.headers["Authorization"], index, json.dumps(request.get_json())
    with local.database:
        local.database.execute("INSERT INTO trials VALUES (?, ?, ?)", row)
    return {"stored": index}
