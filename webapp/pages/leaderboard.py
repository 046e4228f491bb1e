"""How well each model predicts people."""

from flask import Blueprint, render_template, request
from sqlalchemy import func, select

import grouping
from analysis.credit import SINGLE_GUESSES, shown_name
from analysis.scores import SCORES
from webapp.results.leaderboard import standings
from webapp.results.predictions import basis_of
from webapp.results.reports import panel_job, panel_standing
from webapp.results.skips import skipped_models
from webapp.storage import db
from webapp.storage.models import Stimulus, Study
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection

blueprint = Blueprint("leaderboard", __name__)
blueprint.add_app_template_filter(shown_name)


@blueprint.get("/studies/<slug>/models")
@study_role("viewer")
def show(study: Study) -> str:
    selection = chosen_selection(study)
    by_task = standings(study, selection)
    refresh = panel_job(study, selection) if "lasso" in by_task else None
    waiting = select(func.count(Stimulus.id)).where(Stimulus.predicted != basis_of(study).key)
    return render_template(
        "studies/leaderboard.html",
        by_task=by_task,
        skipped=skipped_models(study, by_task),
        single_guesses=SINGLE_GUESSES,
        refresh=refresh,
        panel=panel_standing(refresh) if refresh else None,
        sort=request.args["sort"] if request.args.get("sort") in SCORES else SCORES[0],
        every_variant="variants" in request.args,
        waiting=db.session.scalar(waiting.filter_by(study_id=study.id, purpose="trial")),
        describe=grouping.model,
    )
