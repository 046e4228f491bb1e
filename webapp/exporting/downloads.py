"""The jobs that write an export or a report for a download."""

import io
from pathlib import Path
from typing import IO, Any

from webapp.exporting.destinations import into_zip
from webapp.exporting.package import export_study
from webapp.exporting.scope import Scope
from webapp.jobs import report_progress
from webapp.results.reports import full_report
from webapp.storage import db
from webapp.storage.models import Study


class _Download(io.FileIO):
    def write(self, data: Any) -> int:
        report_progress(0)  # this ends the job once the client has left
        return super().write(data)


def write_zip(path: str, study_id: int, scope: dict[str, Any], form: str, actor: str) -> int:
    with _opened(path) as file, into_zip(file) as destination:
        study = db.session.get_one(Study, study_id)
        return export_study(study, Scope(**scope), form, destination, actor)


def write_report(path: str, study_id: int, selection: dict[str, str], only: str | None) -> bool:
    """One of its files, or all as a zip."""
    from webapp.exporting.report_folder import report_files  # exports do without matplotlib

    with _opened(path) as file:
        files = report_files(full_report(study_id, selection))
        if only is None:
            with into_zip(file) as destination:
                for name, write in files.items():
                    with destination.open(name) as member:
                        write(member)
        elif only in files:
            files[only](file)
        else:
            raise ValueError(f"the report of the present data has no {only}")
    return True


def _opened(path: str) -> IO[bytes]:
    file = io.BufferedWriter(_Download(path, "r+"))
    Path(path).unlink()  # its reader has it open, and a kill then leaves nothing behind
    return file
