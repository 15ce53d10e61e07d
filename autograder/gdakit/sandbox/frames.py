"""Messages on a stream: four bytes of length, then plain data."""

from typing import Any, BinaryIO

from gdalab import wire

HEADER_BYTES = 4


def frame(message: object) -> bytes:
    data = wire.encode(message)
    return len(data).to_bytes(HEADER_BYTES, "big") + data


def length_in(header: bytes | bytearray) -> int:
    return int.from_bytes(header[:HEADER_BYTES], "big")


def read_frame(stream: BinaryIO) -> Any:
    """The next message from a trusted peer, or None once it has gone."""
    length = length_in(stream.read(HEADER_BYTES))
    return wire.decode(stream.read(length)) if length else None
