"""Passes on what the engine says while it works."""

import logging
import sys
import time
from collections.abc import Callable
from typing import TypeAlias

from ._native import Error
from ._words import without_flags

Progress: TypeAlias = Callable[[str, float], object]

_LOG = logging.getLogger("tarnfall")
_QUIET_SECONDS = 2.0


class Listener:
    """Hears one call. With `True` for `progress`, a long one shows a line on standard error."""

    def __init__(self, progress: Progress | bool) -> None:
        self._progress = progress
        self._start = time.monotonic()
        self._shown = ""

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, _kind: object, error: object, _traceback: object) -> None:
        self._show("")
        if isinstance(error, Error):
            error.args = (without_flags(str(error)),)

    def note(self, text: str) -> None:
        self._show("")
        _LOG.warning("%s", without_flags(text))

    def progress(self, stage: str, share: float) -> None:
        if callable(self._progress):
            self._progress(stage, share)
        elif self._progress and time.monotonic() - self._start > _QUIET_SECONDS:
            self._show(f"{stage}: {share:.0%}")

    def _show(self, line: str) -> None:
        if line != self._shown and sys.stderr is not None:
            print(f"\r{line:{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
        self._shown = line
