"""Compare people's groupings of dots with models, from a notebook or a script.

>>> import dotlab
>>> data = dotlab.example()  # or dotlab.load("export.zip")
>>> report = dotlab.analyze(data, models=["code", "voronoi"])
>>> report.scores.model.tolist()
['code', 'voronoi', 'panel']
"""

from dotlab._data import Data, example, load
from dotlab._models import Fit, Picture, fit, models, picture, predict
from dotlab._report import Report, analyze

__all__ = [
    "Data",
    "Fit",
    "Picture",
    "Report",
    "analyze",
    "example",
    "fit",
    "load",
    "models",
    "picture",
    "predict",
]
