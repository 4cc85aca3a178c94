"""Finished English messages in Chinese. Errors and reports are worded where no reader's language is known."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources.abc import Traversable
from typing import Self

_BLANK = re.compile(r"\{(\d*)(!?)\}")
_LONGEST = 2000  # Matching several blanks takes more than linear time.


class Translation:
    """Each English message has `{}` for its values. The Chinese has `{}` or `{1}`, or `{1!}` to translate that too."""

    def __init__(self, messages: Mapping[str, str]) -> None:
        self.messages = messages
        most_exact_first = sorted(messages, key=lambda english: -len(english.replace("{}", "")))
        self._forms = [(english.split("{}"), messages[english]) for english in most_exact_first]

    @classmethod
    def read(cls, *files: Traversable) -> Self:
        return cls({key: text for file in files for key, text in tomllib.loads(file.read_text("utf-8")).items()})

    def of(self, message: str) -> str:
        """What has no translation stays as it is."""
        return "\n".join(self.find(line) or line for line in message.split("\n"))

    def find(self, line: str) -> str | None:
        for pieces, chinese in self._forms if len(line) <= _LONGEST else ():
            is_likely = line.startswith(pieces[0]) and line.endswith(pieces[-1]) and all(p in line for p in pieces)
            if is_likely and (found := re.fullmatch("(.*?)".join(map(re.escape, pieces)), line)):
                return self._filled(chinese, found.groups())
        return None

    def _filled(self, chinese: str, values: tuple[str, ...]) -> str:
        in_order = iter(values)

        def value(blank: re.Match[str]) -> str:
            words = values[int(blank[1]) - 1] if blank[1] else next(in_order)
            return self.of(words) if blank[2] else words

        return _BLANK.sub(value, chinese)
