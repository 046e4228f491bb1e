"""A data set's answers, looked up by person."""

import numpy as np

from analysis.dataset import Answers, Dataset
from analysis.tasks import Task, task_named
from webapp.participation.answers import pack_answer

# By task, stimulus and presentation: a packed answer.
Given = dict[tuple[Task, str, int], bytes]


class AnswerIndex:
    """It keeps no Python object for each answer."""

    def __init__(self, dataset: Dataset) -> None:
        self._lists: list[tuple[str, Task, Answers]] = [
            (pattern.name, task_named(name), answers)
            for pattern in dataset.patterns
            for name, answers in pattern.answers.items()
        ]
        sizes = [len(answers) for _, _, answers in self._lists]
        nobody = np.zeros(0, np.int32)
        person = np.concatenate([nobody, *(answers.person for _, _, answers in self._lists)])
        places = np.column_stack(
            [
                np.repeat(np.arange(len(sizes)), sizes),
                np.concatenate([nobody, *map(np.arange, sizes)]),
            ]
        )
        runs = np.split(places[np.argsort(person, kind="stable")], np.cumsum(np.bincount(person)))
        self._places = dict(zip(dataset.people, runs, strict=False))

    def of(self, name: str) -> Given:
        given = {}
        for which, row in self._places[name].tolist() if name in self._places else ():
            stimulus, task, answers = self._lists[which]
            given[task, stimulus, int(answers.presentation[row])] = pack_answer(answers.values[row])
        return given

    def stimuli_of(self, name: str) -> set[str]:
        lists = self._places[name][:, 0].tolist() if name in self._places else ()
        return {self._lists[which][0] for which in lists}
