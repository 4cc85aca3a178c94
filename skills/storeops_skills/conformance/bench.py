"""Calling a backend as the engine would."""

import threading
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime

from storeops import Call, Member
from storeops_skills.records import Receipt
from storeops_skills.shop import Shop

Write = Callable[[Call], Receipt]


def new_key() -> str:
    return f"conformance-{uuid.uuid4().hex[:16]}"


@dataclass
class Bench:
    backend: object
    member: Member
    orders: Sequence[str]
    now: datetime | None
    seconds: float = 10

    def __post_init__(self) -> None:
        self.shop = Shop(self.backend)

    def call(self, key: str = "") -> Call:
        now = (self.now or datetime.now(UTC)).astimezone(self.member.store.zone)
        return Call(self.shop, self.member, now, time.monotonic() + self.seconds, key)

    def receipt(self, key: str) -> Receipt | None:
        return self.shop.receipts.receipt(self.call(key))

    def attempt(self, write: Write, key: str) -> Receipt | Exception:
        try:
            return write(self.call(key))
        except Exception as error:
            return error

    def at_once(self, write: Write, keys: Sequence[str]) -> list[Receipt | Exception]:
        start = threading.Barrier(len(keys))

        def run(key: str) -> Receipt | Exception:
            start.wait()
            return self.attempt(write, key)

        with ThreadPoolExecutor(len(keys)) as threads:
            return list(threads.map(run, keys))
