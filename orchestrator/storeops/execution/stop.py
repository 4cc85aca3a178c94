"""How a turn leaves for FAIL_HANDLING from anywhere."""

from typing import Any

from storeops.core.reply import Outcome
from storeops.sdk.say import Say


class Stop(BaseException):
    """Not an `Exception`, so that a skill's own `except` cannot swallow a denial or a failed write."""

    def __init__(self, outcome: Outcome, say: Say, **data: Any) -> None:
        self.outcome, self.say, self.data = outcome, say, data
