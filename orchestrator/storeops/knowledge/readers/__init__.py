"""Files into blocks. Each kind's parser is imported when a file of that kind is read."""

import io
import pkgutil
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePath

from storeops.core.errors import ConfigurationError, InvalidInput
from storeops.knowledge.blocks import Block

_MAX_UNPACKED_BYTES = 200_000_000
_READERS = {
    suffix: f"storeops.knowledge.readers.{reader}"
    for reader, suffixes in {
        "markdown:read": ".md .markdown",
        "plain:read": ".txt",
        "plain:read_glossary": ".glossary",
        "html:read": ".html .htm",
        "pdf:read": ".pdf",
        "word:read": ".docx",
        "sheets:read_delimited": ".csv .tsv",
        "sheets:read_workbook": ".xlsx .xls .ods",
    }.items()
    for suffix in suffixes.split()
}


def files_in(paths: Iterable[Path]) -> tuple[list[Path], list[str]]:
    """The files to read, and the names of those in folders that are of no supported kind."""
    files: dict[str, Path] = {}
    skipped = []
    for path in paths:
        if not path.exists():
            raise InvalidInput(f"{path} does not exist.")
        for file in _visible_files(path) if path.is_dir() else [path]:
            if file != path and file.suffix.lower() not in _READERS:
                skipped.append(file.name)
            elif not files.setdefault(file.name, file).samefile(file):
                raise InvalidInput(f"{files[file.name]} and {file} would be cited by the same name. Rename one.")
    if not files:
        raise InvalidInput(f"No documents were found. The supported kinds are {' '.join(_READERS)}.")
    return list(files.values()), skipped


def read(name: str, content: bytes) -> list[Block]:
    path = PurePath(name)
    if path.suffix.lower() not in _READERS:
        raise InvalidInput(f"{name} is not of a supported kind. Save it as one of {' '.join(_READERS)}.")
    try:
        _limit_unpacked_size(content)
        blocks = [block.cleaned() for block in pkgutil.resolve_name(_READERS[path.suffix.lower()])(content)]
    except UnicodeDecodeError:
        raise InvalidInput(f"{name} is not UTF-8 (it may be GBK or GB18030). Save it as UTF-8.") from None
    except (InvalidInput, ConfigurationError) as error:
        raise type(error)(f"{name}: {error}") from error
    except Exception as error:  # A parser may raise anything at all for a damaged file.
        raise InvalidInput(f"{name} cannot be read: it is damaged, locked or not a {path.suffix} file.") from error
    blocks = [block for block in blocks if any(map(str.isalnum, block.text))]
    if not blocks:
        pictures = path.suffix.lower() in (".pdf", ".docx")
        fix = "If it is a scan, run it through OCR first." if pictures else "It is empty, or has only a header."
        raise InvalidInput(f"{name} has no text. {fix}")
    return blocks


def _limit_unpacked_size(content: bytes) -> None:
    """Word files and workbooks are zip archives, which their parsers unpack whole."""
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise InvalidInput(f"it unpacks to over {_MAX_UNPACKED_BYTES:,} bytes. Split it.")


def _visible_files(folder: Path) -> list[Path]:
    """Without hidden files and the lock files of office suites."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]
