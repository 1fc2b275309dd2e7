"""Cut one sender's bytes into telegrams, keeping a bounded remainder for the next packet."""

from collections.abc import Callable

from engine.readings import Telegram
from engine.site.feeds import DATAGRAMS
from engine.telegrams.mark import MARK
from engine.telegrams.values import SHOWN, Context, LineParser, printable

LONGEST_LINE = 2048


class Framer:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.rest = b""
        self.marked = 0  # how many more telegrams the last mark of simulated traffic covers

    def cut(self, data: bytes) -> list[Telegram]:
        """`data` begins with the previous `rest`, which this replaces."""
        raise NotImplementedError


class Lines(Framer):
    def __init__(
        self,
        context: Context,
        parse: LineParser,
        is_whole: Callable[[bytes], bool] | None = None,
        *,
        knows_fragments: bool = True,
    ) -> None:
        """A format that cannot tell a line from its second half loses the first line of each connection."""
        super().__init__(context)
        self._parse, self._is_whole = parse, is_whole
        self._is_mid_line = not knows_fragments and context.feed.transport not in DATAGRAMS

    def cut(self, data: bytes) -> list[Telegram]:
        lines = data.splitlines()
        self.rest = b""
        if data.endswith((MARK[:-2], MARK[:-1])):  # a mark is known only with its whole line end
            self.rest = lines.pop() + b"\r" * data.endswith(b"\r")
        elif lines and data[-1] not in b"\r\n" and self.context.feed.line_ends:
            tail = lines[-1]
            if len(tail) > LONGEST_LINE or not self._is_whole or not self._is_whole(tail):
                self.rest = lines.pop()
        if self._is_mid_line and lines:
            self._is_mid_line = False
            del lines[0]
        telegrams = []
        for line in lines:
            if len(line) > LONGEST_LINE:
                telegrams.append(_too_long(line))
            elif line:
                telegrams += self._parse(line, self.context)
        if len(self.rest) > LONGEST_LINE:
            telegrams.append(_too_long(self.rest))
            self.rest, self._is_mid_line = b"", True
        return telegrams


def _too_long(line: bytes) -> Telegram:
    return Telegram("", printable(line[:SHOWN].decode("latin-1")), fault="too long")


def skipped(kind: str, data: bytes) -> list[Telegram]:
    """Bytes between binary records."""
    return [Telegram(kind, data[: SHOWN // 3].hex(" "), fault="malformed")] if data else []
