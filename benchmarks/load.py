"""What the server benchmarks share: a ready 1993 study, trial bodies, and a light HTTP client."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import numpy as np

from grouping.labels import to_groups
from tests.support.lab import Lab
from webapp.definition.starters import starter
from webapp.settings import Settings

SLUG = "study"
TRIALS = 64


@contextmanager
def ready_lab() -> Iterator[Lab]:
    """An open study whose predictions are stored, as they are before recruiting starts."""
    with tempfile.TemporaryDirectory() as folder, Lab(Settings(Path(folder))) as lab:
        conditions = [{"name": "a"}, {"name": "b"}]
        lab.study(SLUG, **starter("1993").to_dict() | {"conditions": conditions, "target": 100_000})
        lab.catch_up()
        yield lab


def trial_bodies(count: int = 256, dots: int = 6) -> list[bytes]:
    """Three strokes of 60 points each, with groups that suit any pattern of at least `dots`."""
    rng, turn = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 60)

    def stroke(start_ms: int) -> list[list[float]]:
        ring = np.column_stack([np.cos(turn), np.sin(turn)]) * rng.uniform(5, 15, 2)
        path = (rng.uniform(20, 60, 2) + ring + rng.normal(0, 0.2, (60, 2))).round(2)
        return [[x, y, start_ms + 16 * step] for step, (x, y) in enumerate(path.tolist())]

    def body() -> dict[str, object]:
        strokes = [stroke(start) for start in (900, 2200, 3400)]
        return {
            "groups": to_groups(rng.integers(0, 4, dots)),
            "strokes": strokes,
            "duration_ms": 4600,
        }

    return [json.dumps(body(), separators=(",", ":")).encode() for _ in range(count)]


def client(url: str, token: str = "") -> aiohttp.ClientSession:
    """One browser's connection. Any error status raises."""
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    timeout = aiohttp.ClientTimeout(total=300)
    return aiohttp.ClientSession(url, headers=headers, raise_for_status=True, timeout=timeout)


async def arrive(session: aiohttp.ClientSession, name: str) -> None:
    body = {"participant_id": name}
    async with session.post(f"/api/studies/{SLUG}/arrivals", json=body) as reply:
        await reply.read()


async def enter(session: aiohttp.ClientSession, name: str) -> None:
    body = {"participant_id": name, "consent": True}
    async with session.post(f"/api/studies/{SLUG}/participants", json=body) as reply:
        session.headers["Authorization"] = f"Bearer {(await reply.json())['token']}"


async def save(session: aiohttp.ClientSession, index: int, body: bytes) -> None:
    async with session.put(f"/api/participant/trials/{index}", data=body) as reply:
        await reply.read()


async def fetch(session: aiohttp.ClientSession, path: str) -> int:
    """Read a reply without keeping it, and return its size."""
    async with session.get(path) as reply:
        return sum([len(chunk) async for chunk in reply.content.iter_any()])
