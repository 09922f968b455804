"""Writing files so that no failure leaves half of one."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from .errors import BadInput


def write_whole(files: Mapping[Path, str | bytes]) -> None:
    """Writes each file to a temporary one beside it, and renames them only after all have been written."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
            if path.exists() and not path.is_file():  # such as /dev/stdout
                path.write_bytes(data)
                continue
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".{uuid4().hex}.partial")
            drafts[target].write_bytes(data)
        try:
            _put_in_place(drafts)
        except KeyboardInterrupt:
            _put_in_place({target: draft for target, draft in drafts.items() if draft.exists()})
            raise
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _put_in_place(drafts: Mapping[Path, Path]) -> None:
    for target, draft in drafts.items():
        draft.replace(target)


def cache_folder() -> Path:
    return Path(os.environ.get("PROOFCHECK_CACHE") or user_cache_path("proofcheck"))


@contextmanager
def alone_in(folders: Iterable[Path]) -> Iterator[None]:
    """Waits for this user's other runs to release these folders. The lock files lie in the cache folder."""
    from filelock import FileLock  # slow to import

    with ExitStack() as held:
        for folder in sorted(folders):
            name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
            with suppress(OSError):  # a home that cannot be written must not stop the run
                held.enter_context(FileLock(user_cache_path("proofcheck") / "locks" / name))
        yield
