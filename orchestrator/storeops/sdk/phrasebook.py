"""Reading the packs' phrase folders, and rendering replies from their templates."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from datetime import datetime
from decimal import Decimal
from functools import cache, cached_property, partial
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined, Template

from storeops.core.errors import ConfigurationError
from storeops.language.words import Lexicon
from storeops.sdk import formats
from storeops.sdk.formats import Rendered
from storeops.sdk.say import Say

LANGUAGES = ("en", "zh")
_COMMON = "common"
_WORDLESS = re.compile(r'(\w+) \{(?:".*)?\}')


class _Voice(NamedTuple):
    language: str
    skill: str | None
    currency: str


_voice: ContextVar[_Voice] = ContextVar("voice")


class Phrasebook:
    """A TOML file has a table of templates for each skill, `[common]` for shared ones, and `[words]`.

    A later pack's template replaces an earlier one's. Word lists and examples add up.
    """

    languages = LANGUAGES

    def __init__(self, folders: Sequence[Traversable]) -> None:
        self._folders = folders
        self._texts: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        lists: dict[str, list[str]] = defaultdict(list)
        for language, file in self._files(".toml"):
            for section, table in _parse(file).items():
                for key, value in _flatten(table):
                    if isinstance(value, str):
                        self._texts[section, key][language] = value
                    else:
                        lists[key if section == "words" else f"{section}.{key}"] += value
        self.words = Lexicon(lists)

        jinja = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=self._shown)
        jinja.filters.update(money=lambda value: formats.money(value, _voice.get().currency), percent=formats.percent)
        jinja.filters.update(local=self._in_language, lines=self._lines, asked=self._asked)
        jinja.globals.update(say=lambda key, **values: self._render(Say(key, **values)), term=self._term)
        self._compile = cache(partial(_compile, jinja))

    @cached_property
    def examples(self) -> dict[str, list[str]]:
        """The text of each file, by what comes before the first dot of its name."""
        found: dict[str, list[str]] = defaultdict(list)
        for _, file in self._files(".txt", "examples"):
            found[file.name.partition(".")[0]].append(file.read_text(encoding="utf-8-sig"))
        return dict(found)

    def text(self, section: str, key: str, language: str = "en") -> str | None:
        """In that language if it is written in it, otherwise in any."""
        written = self._texts.get((section, key))
        return written.get(language) or next(iter(written.values())) if written else None

    def has(self, key: str, skill: str) -> bool:
        return (skill, key) in self._texts or (_COMMON, key) in self._texts

    def render(self, say: Say, language: str, skill: str | None = None, currency: str = "") -> str:
        token = _voice.set(_Voice(language, skill, currency))
        try:
            return Rendered(formats.align_tables(self._render(say)))
        finally:
            _voice.reset(token)

    def _render(self, say: Say) -> Rendered:
        voice = _voice.get()
        skill = say.skill or voice.skill or _COMMON
        source = self.text(skill, say.key, voice.language) or self.text(_COMMON, say.key, voice.language)
        if source is None:
            raise ConfigurationError(f"No reply template is named {say.key}, under [{skill}] or [{_COMMON}].")
        token = _voice.set(voice._replace(skill=skill))
        try:
            return Rendered(self._compile(source).render({"skill": skill, **say.values}).strip())
        finally:
            _voice.reset(token)

    def _term(self, section: str, key: str, default: str | None = None) -> str:
        """A name from the phrasebook, such as a skill's title or a status. It stands for itself if it has none."""
        return self.text(section, key, _voice.get().language) or (key if default is None else default)

    def _asked(self, words: str) -> str:
        """What a user typed. A button or a form is logged as its skill and slots, and is called by its title."""
        wordless = _WORDLESS.match(words)
        title = wordless and self.text(wordless[1], "title", _voice.get().language)
        return title + words[wordless.end() :] if wordless and title else words

    def _in_language(self, texts: Mapping[str, str]) -> Rendered:
        return Rendered(texts[_voice.get().language])

    def _lines(self, text: str) -> Rendered:
        return Rendered("\n".join(map(formats.inline, text.splitlines())))

    def _shown(self, value: object) -> object:
        match value:
            case Rendered():
                return value
            case Say():
                return self._render(value)
            case Decimal():
                return formats.number(value)
            case datetime():
                return f"{value:%Y-%m-%d %H:%M}"
            case None:
                return "–"
        return formats.inline(value)

    def _files(self, suffix: str, subfolder: str = "") -> Iterator[tuple[str, Traversable]]:
        for folder in self._folders:
            if not any((folder / language).is_dir() for language in LANGUAGES):
                raise ConfigurationError(f"{folder} has neither an en nor a zh folder of phrases.")
            for language in LANGUAGES:
                place = folder / language / subfolder if subfolder else folder / language
                files = sorted(place.iterdir(), key=lambda file: file.name) if place.is_dir() else []
                yield from ((language, file) for file in files if file.name.endswith(suffix))


def _compile(jinja: Environment, source: str) -> Template:
    template = jinja.from_string(source)
    template.globals = dict(template.globals)  # Jinja's ChainMap takes longer to copy than a reply does to render.
    return template


def _parse(file: Traversable) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ConfigurationError(f"{file}: {error}") from error


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
