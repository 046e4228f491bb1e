"""How any layer turns a request down."""


class Refusal(Exception):
    """A request that is turned down. `code` is for programs, and `message` for people."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message
