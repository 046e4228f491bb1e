"""Background work. The `jobs` table is the record; Huey carries each job's key to a worker.

A job that is cut off runs again, so a handler must be safe to repeat.
"""

from webapp.jobs.requests import BACKGROUND, INTERACTIVE, NORMAL, request_job
from webapp.jobs.running import RetryLater, report_progress

__all__ = ["BACKGROUND", "INTERACTIVE", "NORMAL", "RetryLater", "report_progress", "request_job"]
