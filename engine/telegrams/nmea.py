"""NMEA 0183 lines, with the TAG blocks of IEC 61162-450."""

import re
from collections.abc import Callable
from typing import NamedTuple

from engine.readings import Telegram
from engine.site.feeds import Feed
from engine.telegrams import proprietary, sentences
from engine.telegrams.mark import MARK
from engine.telegrams.values import PARSE_ERRORS, Context, Measured, Rejected, Seen, checksum, printable, reject


class Sentence(NamedTuple):
    parse: Callable[[list[str], Telegram, Context], None]
    write: Callable[[Feed, Measured], list[str]]


SENTENCES = {  # in the order of a sensor's cycle: those with a time come first
    "ZDA": Sentence(sentences.zda, sentences.write_zda),
    "GGA": Sentence(sentences.gga, sentences.write_gga),
    "PASHR": Sentence(proprietary.pashr, proprietary.write_pashr),
    "PSXRAD": Sentence(proprietary.psxrad, proprietary.write_psxrad),
    "HDT": Sentence(sentences.hdt, sentences.write_hdt),
    "THS": Sentence(sentences.ths, sentences.write_ths),
    "PSXN": Sentence(proprietary.psxn, proprietary.write_psxn),
    "PRDID": Sentence(proprietary.prdid, proprietary.write_prdid),
    "MWV": Sentence(sentences.mwv, sentences.write_mwv),
}
# Only one ship's log asks for GLL: it is too coarse for a gap, and gyros and other equipment pass it on
PARSERS = {kind: sentence.parse for kind, sentence in SENTENCES.items()} | {"GLL": sentences.gll}
DATAGRAM_HEADER = b"UdPbC\0"
UNNAMED_SOURCE = "IN0001"

_TAGGED = re.compile(rb"((?:\\[^\\$!]*\*[0-9A-Fa-f]{2}\\)*)([$!][^$\\]*)")
_ENDED = re.compile(rb"[$!][^$\\*]*\*[0-9A-Fa-f]{2}\Z")
_HEX = {
    (high + low).encode(): int(high + low, 16) for high in "0123456789ABCDEFabcdef" for low in "0123456789ABCDEFabcdef"
}


def is_whole(tail: bytes) -> bool:
    """Some senders put no line end after the checksum."""
    return _ENDED.search(tail) is not None


def parse_line(line: bytes, context: Context) -> list[Telegram]:
    if line.rfind(b"$") == 0 and b"\\" not in line and context.feed.source is None:
        return [_parse_sentence(line, context)]
    telegrams, end = [], 0
    for match in _TAGGED.finditer(line):
        telegrams += _noise(line[end : match.start()])
        end = match.end()
        raw = printable(match[0].decode("latin-1"))
        try:
            source = _source(match[1], context)
        except Rejected as error:
            telegrams.append(Telegram("TAG", raw, fault=str(error)))
            continue
        if context.feed.source in (None, source):
            telegrams.append(_parse_sentence(match[2], context))
            telegrams[-1].raw = raw
        else:
            context.ignored += 1
    return telegrams + _noise(line[end:])


def _noise(data: bytes) -> list[Telegram]:
    return [Telegram("", printable(data.decode("latin-1")), fault="malformed")] if data.strip() else []


def _source(blocks: bytes, context: Context) -> str:
    """Of a group of sentences, only the first need name it."""
    tags: dict[str, str] = {}
    for block in filter(None, blocks.split(b"\\")):
        if checksum(block[:-3]) != _HEX[block[-2:]]:
            raise Rejected("checksum")
        tags.update((tag[:2], tag[2:]) for tag in block[:-3].decode("latin-1").split(","))
    group = tags.get("g:", "").rpartition("-")[2]
    if "s:" in tags:
        context.group = group, tags["s:"]
        return tags["s:"]
    return context.group[1] if group and group == context.group[0] else ""


def _parse_sentence(sentence: bytes, context: Context) -> Telegram:
    telegram = Telegram("", sentence.decode("latin-1"))
    try:
        body, star, stated = sentence[1:].rstrip().partition(b"*")
        address, *fields = body.decode("ascii").split(",")
        if not (address.isalnum() and 4 <= len(address) <= 10):
            raise Rejected("malformed")
        telegram.kind = kind = address if address[0] == "P" else address[2:]
        if star:
            if _HEX.get(stated) != checksum(body):
                raise Rejected("checksum")
        elif context.feed.require_checksum:
            raise Rejected("no checksum (require_checksum = false takes it)")
        if kind in (context.feed.sentences or SENTENCES):
            PARSERS[kind](fields, telegram, context)
    except PARSE_ERRORS as error:
        reject(telegram, error)
    return telegram


def _usual_sentences(feed: Feed) -> tuple[str, ...]:
    """What a simulated sensor sends."""
    if feed.sentences:
        return tuple(feed.sentences)
    if feed.target_m:
        return ("PSXRAD",)
    if feed.vessel is None:
        return ("MWV",)
    return ("GGA", "PASHR") if feed.pashr_maker else ("GGA", "HDT", "PSXN")


def write(feed: Feed, seen: Seen) -> bytes:
    wanted = _usual_sentences(feed)
    bodies = [body for kind in SENTENCES if kind in wanted for body in SENTENCES[kind].write(feed, seen[""])]
    if not bodies:
        return b""
    lines = [MARK] + [b"$%s\r\n" % _summed(body) for body in bodies]
    is_grouped = feed.transport == "multicast"
    tag = b"\\%s\\" % _summed(f"s:{feed.source or UNNAMED_SOURCE}") if feed.source or is_grouped else b""
    return DATAGRAM_HEADER * is_grouped + tag + tag.join(lines)


def _summed(text: str) -> bytes:
    return b"%s*%02X" % (text.encode(), checksum(text.encode()))
