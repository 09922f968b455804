"""Finding a paper's main file in a folder or an archive. An archive is read in memory, and nothing is unpacked."""

from __future__ import annotations

import gzip
import os
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from .files import MAX_BYTES, MAX_FILES, Archive, Folder, PaperFiles, bad_at, decoded, too_large

TEX = (".tex", ".ltx")
MARKDOWN = (".md", ".markdown", ".txt")
ARCHIVES = (".zip", ".gz", ".tgz", ".tar")

_SOURCES = (*TEX, ".sty", ".def", ".tikz", "")
_MOST_MEMBERS = 20 * MAX_FILES  # figures count too
_MOST_UNPACKED_BYTES = 100 * MAX_BYTES  # a tar can only be read from its start
_MAIN = re.compile(r"^[^%\n]*\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*\{(?!subfiles|standalone)", re.MULTILINE)


def is_paper(path: Path) -> bool:
    return path.suffix.lower() in (*TEX, *MARKDOWN, *ARCHIVES) and not path.is_dir()


def has_main(folder: Path) -> bool:
    store = Folder(folder)
    return any(_is_main(store.read(each)) for each in _sources_in(folder))


def _sources_in(folder: Path) -> Iterator[str]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(
            e for e in folders if not e.startswith((".", "__")) and not Path(root, e, "pyvenv.cfg").exists()
        )
        for path in (Path(root, each) for each in sorted(files) if each.lower().endswith(TEX) and each[0] != "."):
            if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
                yield path.relative_to(folder).as_posix()


def _is_main(data: bytes) -> bool:
    """A report of ours is none."""
    return bool(_MAIN.search(text := decoded(data))) and r"\begin{center}\Large Findings in " not in text[:300]


def main_in(folder: Path) -> Path:
    """The file with a document class that lies least deep."""
    if len(names := list(_sources_in(folder))) > MAX_FILES:
        raise too_large(str(folder))
    return folder / (_main(Folder(folder), names, str(folder)) or "")


def opened(path: Path) -> tuple[PaperFiles, str]:
    """The paper's files, and the name of the main one among them."""
    if path.suffix.lower() not in ARCHIVES:
        return PaperFiles(Folder(path.resolve().parent)), path.resolve().name
    contents: dict[str, bytes] = {}
    size = 0
    try:
        for name, data in _members(path):
            contents[posixpath.normpath(name)] = data
            if (size := size + len(data)) > MAX_BYTES or len(contents) > MAX_FILES:
                raise too_large(str(path))
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
        raise bad_at(str(path), f"the archive cannot be read: {error}", "unpack it, and name its main file") from None
    names = [each for each in contents if each.lower().endswith(TEX)]
    if (main := _main(Archive(contents), names, str(path))) is None:
        raise bad_at(str(path), r"no file in the archive has a \documentclass", "unpack it, and name its main file")
    folder, name = posixpath.split(main)
    return PaperFiles(Archive(contents, folder)), name


def _main(store: Folder | Archive, names: list[str], where: str) -> str | None:
    listed = (each for each in names if not any(part.startswith((".", "__")) for part in each.split("/")))
    mains = [each for each in listed if _is_main(store.read(each))]
    mains = [each for each in mains if each.count("/") == min(other.count("/") for other in mains)]
    if len(mains) > 1:
        raise bad_at(where, f"there are several main files: {', '.join(mains)}", "name the one to check")
    return mains[0] if mains else None


def _members(path: Path) -> Iterator[tuple[str, bytes]]:
    """The source files. No more of one is read than shows that it is too large."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if len(archive.infolist()) > _MOST_MEMBERS:
                raise too_large(str(path))
            for entry in archive.infolist():
                if not entry.is_dir() and _is_source(entry.filename):
                    with archive.open(entry) as file:
                        yield entry.filename, file.read(MAX_BYTES + 1)
    elif tarfile.is_tarfile(path):
        with tarfile.open(path) as tar:
            for count, member in enumerate(tar):
                if count > _MOST_MEMBERS or member.offset_data + member.size > _MOST_UNPACKED_BYTES:
                    raise too_large(str(path))
                if member.isfile() and _is_source(member.name) and (content := tar.extractfile(member)):
                    yield member.name, content.read(MAX_BYTES + 1)
    else:  # arXiv serves a paper of one file so
        with gzip.open(path) as single:
            yield "main.tex", single.read(MAX_BYTES + 1)


def _is_source(name: str) -> bool:
    return posixpath.splitext(name)[1].lower() in _SOURCES and not name.startswith(("/", "../"))
