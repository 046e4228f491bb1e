"""Reading the JSON that participants send."""

from typing import Annotated, TypeVar

import msgspec

from webapp.refusals import Refusal

Body = TypeVar("Body")
Line = Annotated[str, msgspec.Meta(max_length=200, pattern=r"\A[^\x00-\x1f]*\Z")]
Amount = Annotated[float, msgspec.Meta(ge=0, le=1e12)]


def read_body(raw: bytes, shape: type[Body]) -> Body:
    try:
        return msgspec.json.decode(raw, type=shape)
    except msgspec.ValidationError as error:
        raise Refusal(422, "invalid_field", str(error)) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(400, "malformed_json", f"The body is not valid JSON: {error}") from None
