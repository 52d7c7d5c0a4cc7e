"""Importing a few files afresh, so that they can import each other and be edited."""

import importlib.machinery
import importlib.util
import sys
from collections.abc import Iterable
from pathlib import Path
from types import CodeType
from typing import Any


def is_name_taken(file: Path) -> bool:
    """Whether `import` of its name means another module, as it would for random.py."""
    if file.stem in sys.stdlib_module_names:
        return True
    if module := sys.modules.get(file.stem):
        if isinstance(getattr(module, "__loader__", None), _FromSource):
            return False
        origin = getattr(module, "__file__", None)
    elif spec := importlib.machinery.PathFinder.find_spec(file.stem):
        origin = spec.origin
    else:
        return False
    return origin is not None and Path(origin).resolve() != file.resolve()


class _FromSource(importlib.machinery.SourceFileLoader):
    """A .pyc counts as fresh after an edit of the same length in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class Importer:
    """Finds the given files by their names, and also their neighbours if they are asked for."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._files = list(files)
        self.read: dict[Path, bytes | None] = {}  # each file that was imported, as it was then
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if path is not None:
            return None
        named = [file for file in self._files if file.stem == name]
        for file in named or [file.with_name(f"{name}.py") for file in self._files]:
            if file.is_file() and not is_name_taken(file):
                self.read[file] = content_of(file)
                loader = _FromSource(name, str(file))
                return importlib.util.spec_from_file_location(name, file, loader=loader)
        return None

    def forget(self) -> None:
        sys.meta_path.remove(self)
        for file in self.read:
            sys.modules.pop(file.stem, None)


def content_of(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None
