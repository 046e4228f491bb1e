"""The text of a weights file."""

import json
from collections.abc import Mapping
from typing import Any


def to_json(mapping: Mapping[str, Any]) -> str:
    """The text of a weights file, with a line for each feature and each fold."""

    def lines(value: Any) -> str:
        if isinstance(value, Mapping):
            rows = [f"{json.dumps(key)}: {json.dumps(row)}" for key, row in value.items()]
            return "{\n    " + ",\n    ".join(rows) + "\n  }"
        if isinstance(value, list) and value and isinstance(value[0], Mapping):
            return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    fields = [f"{json.dumps(key)}: {lines(value)}" for key, value in mapping.items()]
    return "{\n  " + ",\n  ".join(fields) + "\n}\n"
