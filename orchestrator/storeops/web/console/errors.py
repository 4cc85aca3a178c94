"""An error's message in the reader's language."""

from importlib.resources import files

from storeops.language.translation import Translation

CHINESE = Translation.read(files(__package__) / "errors.zh.toml")


def worded(message: str, language: str, *others: Translation) -> list[tuple[str, bool]]:
    """Each line, and whether it is in that language. A host's backend or pack may raise what nobody translated."""
    if language != "zh":
        return [(line, True) for line in message.split("\n")]
    found = [
        (line, next(filter(None, (each.find(line) for each in (*others, CHINESE))), None))
        for line in message.split("\n")
    ]
    return [(chinese or line, chinese is not None) for line, chinese in found]
