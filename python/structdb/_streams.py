"""A parser that is fed from a source."""

from __future__ import annotations

import time
import warnings
from typing import Generator, Iterator, NamedTuple

from ._errors import Code, Error
from ._native import Frame, Parser
from ._sources import Reader

STALL_SECONDS = 0.5  # of waiting with no frame, after which a length is doubted


class Counts(NamedTuple):
    """What a stream has held so far."""

    frames: int
    bad_checksums: int
    unknown_ids: int
    skipped_bytes: int


class Stream:
    def __init__(self, parser: Parser, reader: Reader, is_strict: bool) -> None:
        self.parser = parser
        self.reader = reader
        self._is_strict = is_strict
        self._damage: Error | None = None
        self._has_ended = False
        self._frames_seen = 0
        self._waited_seconds = 0.0

    def counts(self) -> Counts:
        return Counts(*self.parser.state()[0])

    def note(self, damage: Error) -> None:
        if self._is_strict:
            raise damage
        if not self._damage:
            warnings.warn(f"damage in the stream is skipped and counted; the first is {damage}", RuntimeWarning, stacklevel=3)
        self._damage = damage

    def feed(self) -> bool:
        """Gives the parser the next piece. Returns False if no frame can follow."""
        (frames, _, _, _), is_done = self.parser.state()
        if is_done and not self._has_ended:
            raise Error(f"cannot find the next frame after the damage {self._damage}", Code.MALFORMED)
        if is_done:
            return False
        if frames > self._frames_seen:
            self._frames_seen, self._waited_seconds = frames, 0
        if self.reader.is_live and self._waited_seconds > STALL_SECONDS:
            self._waited_seconds = 0
            self.parser.feed(None)
            return True
        start = time.monotonic()
        is_after_silence = self.reader.is_quiet
        piece = self.reader.read()
        self._waited_seconds = 0 if is_after_silence else self._waited_seconds + time.monotonic() - start
        self._has_ended = piece == b""
        self.parser.feed(piece)
        return True


def _generate(stream: Stream) -> Generator[Frame, None, None]:
    try:
        while True:
            try:
                yield from stream.parser
            except Error as damage:
                stream.note(damage)
                continue
            if not stream.feed():
                return
    finally:
        stream.reader.close()


class Frames(Iterator[Frame]):
    """A stream's frames, each as it arrives."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._frames = _generate(stream)

    def __next__(self) -> Frame:
        try:
            return next(self._frames)
        except ValueError as cause:
            raise Error("the stream is being read already", Code.INVALID) from cause

    @property
    def counts(self) -> Counts:
        return self._stream.counts()

    def close(self) -> None:
        """Ends the iteration, and closes the file if the source was a path."""
        self._frames.close()
        self._stream.reader.close()
