"""The job that writes an export for a download."""

import io
from pathlib import Path
from typing import Any

from webapp.exporting.destinations import into_zip
from webapp.exporting.package import export_study
from webapp.exporting.scope import Scope
from webapp.jobs import report_progress
from webapp.storage import db
from webapp.storage.models import Study


class _Download(io.FileIO):
    def write(self, data: Any) -> int:
        report_progress(0)  # this ends the job once the client has left
        return super().write(data)


def write_zip(path: str, study_id: int, scope: dict[str, Any], form: str, actor: str) -> int:
    with io.BufferedWriter(_Download(path, "r+")) as file, into_zip(file) as destination:
        Path(path).unlink()  # its reader has it open, and a kill then leaves nothing behind
        study = db.session.get_one(Study, study_id)
        return export_study(study, Scope(**scope), form, destination, actor)
