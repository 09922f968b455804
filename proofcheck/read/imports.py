"""What a lemma module imports of the user's own code: read afresh from its source, and for that module alone."""

from __future__ import annotations

import importlib
import site
import sys
import sysconfig
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

_LIBRARIES = [
    Path(each).resolve()
    for each in (
        *map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(Path(__file__).parents[1]),
    )
]
_ONE_AT_A_TIME = threading.RLock()  # sys.path and sys.modules are shared by all threads


@contextmanager
def fresh_imports(folder: Path) -> Iterator[None]:
    """Otherwise a claim could be built from another folder's helper, or from a helper as it was before an edit."""
    with _ONE_AT_A_TIME:
        importlib.invalidate_caches()
        finder, path = _SourceFinder(folder), list(sys.path)
        beside = {each.name.removesuffix(".py") for each in folder.iterdir()} - {"__main__"}
        namesakes = [name for name in list(sys.modules) if name.partition(".")[0] in beside]
        hidden = {name: sys.modules.pop(name) for name in finder.users_own(namesakes)}
        before = set(sys.modules)
        sys.path.insert(0, str(folder))
        sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
        try:
            yield
        finally:
            _forget(finder.users_own(set(sys.modules) - before))
            sys.meta_path.remove(finder)
            sys.path[:] = path
            sys.modules.update(hidden)


def _forget(names: Iterable[str]) -> None:
    for name in sorted(names):
        del sys.modules[name]
        package, _, attribute = name.rpartition(".")
        if package in sys.modules:  # or `from package import attribute` would still find it
            vars(sys.modules[package]).pop(attribute, None)


class _SourceFinder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader) and self._is_users_own(spec):
            spec.loader = _SourceLoader(name, spec.loader.path)
        return spec

    def users_own(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self._is_users_own(getattr(sys.modules[name], "__spec__", None))]

    def _is_users_own(self, spec: ModuleSpec | None) -> bool:
        """Python source, or a package, that lies in no library. The folder may hold a library, or lie in one."""
        if spec is None:
            return False
        is_source = spec.has_location and str(spec.origin).endswith(".py")
        place = spec.origin if is_source else next(iter(spec.submodule_search_locations or ()), None)
        if place is None:
            return False
        roots = filter(Path(place).resolve().is_relative_to, (self._folder, *_LIBRARIES))
        return max(roots, key=lambda each: len(each.parts), default=self._folder) == self._folder


class _SourceLoader(SourceFileLoader):
    """Python trusts bytecode if the source has the same size and was changed in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)
