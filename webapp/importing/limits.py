"""How many dots an import may bring."""

from analysis.files.packages import Package
from analysis.files.points import DotLimit
from webapp.definition.stimuli import MAX_DOTS, MAX_STUDY_DOTS

# An export holds the patterns of all its versions.
EXPORTED_DOTS = 5 * MAX_STUDY_DOTS


def dot_limit(package: Package | None) -> DotLimit:
    return DotLimit(EXPORTED_DOTS if package and package.is_export else MAX_STUDY_DOTS, MAX_DOTS)
