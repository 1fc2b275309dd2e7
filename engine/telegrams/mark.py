"""The mark of simulated traffic: a proprietary sentence that opens every packet, whatever its format."""

from engine.telegrams.values import checksum

_BODY = b"PGWS,SIMULATED"
MARK = b"$%s*%02X\r\n" % (_BODY, checksum(_BODY))
COVERS = 16  # telegrams after it: more than a packet holds, as a stream or a log may part them from their mark
