"""Data sets: loading them, and taking parts."""

from collections.abc import Collection
from os import PathLike
from typing import TYPE_CHECKING, Any

from dotlab._packages import own_packages

if TYPE_CHECKING:
    import pandas as pd

    from analysis.dataset import Dataset
    from dotlab._models import Picture


class Data:
    """Patterns, and people's answers to them. `load` makes one.

    >>> import dotlab
    >>> dotlab.example()
    <Data: 20 people, 16 patterns, 320 judgments>
    """

    def __init__(self, dataset: "Dataset") -> None:
        self.dataset = dataset

    def __repr__(self) -> str:
        return repr(self.dataset).replace("Dataset", "Data", 1)

    @property
    def people(self) -> list[str]:
        """The participants' names, in order."""
        return list(self.dataset.people)

    @property
    @own_packages()
    def stimuli(self) -> "pd.DataFrame":
        """A row for each dot: `stimulus`, `dot`, `x`, `y`, and any attributes and factors."""
        from analysis.frames import stimuli_frame

        return stimuli_frame(self.dataset)

    @property
    def responses(self) -> "pd.DataFrame":
        """A row for each dot of each grouping. Its `group` is -1 for a stray."""
        return self.answers("lasso")

    @own_packages()
    def answers(self, task: str) -> "pd.DataFrame":
        """The answers to one task, such as "count", with the columns that an export has.

        >>> import dotlab
        >>> dotlab.example().answers("lasso").columns.tolist()
        ['participant', 'stimulus', 'presentation', 'dot', 'group']
        """
        from analysis.frames import answers_frame
        from analysis.tasks import task_named

        return answers_frame(self.dataset, task_named(task))

    @own_packages()
    def subset(
        self,
        people: str | Collection[str] | None = None,
        exclude: str | Collection[str] = (),
        stimuli: str | Collection[str] | None = None,
        presentation: int | None = None,
        **factors: Any,
    ) -> "Data":
        """A part of the data. A name that they do not have raises ValueError.

        Parameters
        ----------
        people, exclude
            The participants to keep, and those to leave out.
        stimuli
            The patterns to keep.
        presentation
            Keep only each person's first (1), second (2) or later sight of a pattern.
        **factors
            The level, or levels, to keep of `condition` or of a pattern's factor.

        >>> import dotlab
        >>> dotlab.example().subset(exclude="simulated0001", kind="clustered")
        <Data: 19 people, 8 patterns, 152 judgments>
        """
        from analysis.subsets import subset

        levels = {name: _texts(each) for name, each in factors.items()}
        kept, shown = (None if each is None else _texts(each) for each in (people, stimuli))
        return Data(subset(self.dataset, kept, _texts(exclude), shown, presentation, levels))

    @own_packages()
    def picture(
        self, stimulus: str, participant: str | None = None, task: str = "lasso"
    ) -> "Picture":
        """A pattern with one person's first answer, or else with the consensus of all.

        >>> import dotlab
        >>> dotlab.example().picture("clustered-1")
        <Picture>
        """
        from analysis.tasks import task_named
        from dotlab._models import Picture

        (pattern,) = self.subset(participant, stimuli=stimulus).dataset.patterns
        if task not in pattern.answers:
            raise ValueError(f"{stimulus!r} has no such answer to the task {task!r}")
        given, kind = pattern.answers[task].values, task_named(task)
        return Picture(kind.picture(pattern, given[0] if participant else kind.consensus(given)))


@own_packages()
def load(
    export: str | PathLike[str] | None = None,
    *,
    stimuli: Any = None,
    responses: Any = None,
    stray_label: str | int | None = None,
    missing_as_stray: bool = False,
) -> Data:
    """Read an export, or a table of stimuli with one of responses.

    Parameters
    ----------
    export
        A dotlab export, as a zip file or a folder.
    stimuli
        A data frame or a file, with the columns `stimulus`, `x`, `y` and perhaps `dot`. Any further
        column that is constant within each pattern is a factor.
    responses
        The same, with `participant`, `stimulus`, `dot` and `group`, and perhaps `presentation` and
        `condition`. For several tasks, give a list of tables.
    stray_label
        The `group` that marks a dot in no group. It is needed only where the table leaves a doubt.
    missing_as_stray
        Count a dot without a row as a stray.

    Raises
    ------
    ValueError
        With the table, the row and the cause, if the tables do not fit together.

    >>> import dotlab
    >>> tables = dotlab.example()
    >>> dotlab.load(stimuli=tables.stimuli, responses=tables.responses)
    <Data: 20 people, 16 patterns, 320 judgments>
    """
    from analysis.files.datasets import Reading, read_dataset, read_export
    from analysis.files.strays import Strays
    from analysis.frames import as_source

    if (stimuli is None) != (responses is None) or (export is None) == (stimuli is None):
        raise ValueError("give either an export, or both stimuli= and responses=")
    reading = Reading(Strays(None if stray_label is None else str(stray_label), missing_as_stray))
    if export is not None:
        return Data(read_export(export, reading))
    tables = [
        as_source(each, "responses")
        for each in (responses if isinstance(responses, list) else [responses])
    ]
    return Data(read_dataset(as_source(stimuli, "stimuli"), tables, reading=reading))


@own_packages()
def example(people: int = 20, seed: int = 0) -> Data:
    """Simulated people's groupings of 16 patterns, whose `kind` is clustered or dispersed.

    They are drawn from the model `cohesion`, so they say nothing about real people.

    >>> import dotlab
    >>> dotlab.example(people=5).people[0]
    'simulated0001'
    """
    from analysis.example import simulated_dataset

    return Data(simulated_dataset(people, seed))


def _texts(one_or_several: Any) -> list[str]:
    is_one = isinstance(one_or_several, str) or not hasattr(one_or_several, "__iter__")
    return [str(each) for each in ([one_or_several] if is_one else one_or_several)]
