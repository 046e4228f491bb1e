"""Long work: a Huey task with a stored result.

A job that is cut off runs again, so a handler must be safe to repeat. It can raise Huey's
`RetryTask(delay=seconds)` to be called again, as often as it takes.
"""

from webapp.jobs.queue import BACKGROUND, INTERACTIVE, NORMAL
from webapp.jobs.requests import job_key, request_job
from webapp.jobs.running import report_progress

__all__ = ["BACKGROUND", "INTERACTIVE", "NORMAL", "job_key", "report_progress", "request_job"]
