"""How well each model predicts people."""

from flask import Blueprint, render_template, request
from sqlalchemy import func, select

import grouping
from analysis.credit import SINGLE_GUESSES, shown_name, single_guess_of
from webapp.results.leaderboard import live_scores
from webapp.results.predictions import basis_of
from webapp.storage import db
from webapp.storage.models import StoredStimulus, Study
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection

blueprint = Blueprint("leaderboard", __name__)
blueprint.add_app_template_filter(shown_name)


@blueprint.get("/studies/<slug>/models")
@study_role("viewer")
def show(study: Study) -> str:
    waiting = select(func.count(StoredStimulus.id)).where(
        StoredStimulus.predicted != basis_of(study).key
    )
    return render_template(
        "studies/leaderboard.html",
        live=live_scores(study, chosen_selection(study)),
        single_guesses=SINGLE_GUESSES,
        sort=request.args.get("sort"),
        every_variant="variants" in request.args,
        waiting=db.session.scalar(waiting.filter_by(study_id=study.id, purpose="trial")),
        single_guess_of=single_guess_of,
        describe=grouping.model,
    )
