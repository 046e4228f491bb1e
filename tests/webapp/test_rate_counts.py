import threading
import time
from concurrent.futures import ThreadPoolExecutor

from webapp.web.security import limiter


def test_requests_that_arrive_together_are_all_counted(lab, monkeypatch):
    start = threading.Timer.start

    def start_slowly(_timer):
        time.sleep(0.005)  # gives the other threads time to get in between
        start(limiter.storage.timer)

    monkeypatch.setattr(threading.Timer, "start", start_slowly)
    limiter.storage.timer.join()
    with ThreadPoolExecutor(8) as pool:
        counts = list(pool.map(lambda _: limiter.storage.incr("crowd", 60), range(40)))
    assert sorted(counts) == list(range(1, 41))
