"""A table with few distinct rows, each held once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.pairs import Indices


@dataclass(frozen=True, eq=False)
class Repeated:
    """Indexes as the array `distinct[rows]` would. Many people give the same answer."""

    distinct: NDArray[np.float32]
    rows: Indices

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: Any) -> NDArray[np.float32]:
        first, *rest = key if isinstance(key, tuple) else (key,)
        return self.distinct[:, *rest][self.rows[first]]

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.rows), *self.distinct.shape[1:]

    def reshape(self, _rows: int, width: int) -> "Repeated":
        return Repeated(self.distinct.reshape(len(self.distinct), width), self.rows)
