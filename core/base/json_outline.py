"""Scans the structure of JSON text, so that the memory for parsing it can be estimated beforehand."""

from collections.abc import Iterable, Iterator


def outline(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Yield each chunk of a JSON text with its string literals removed."""
    in_string, escape = 0, b""
    for piece in pieces:
        piece = escape + piece
        if b"\\" in piece:
            piece = piece.replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if piece.endswith(b"\\") else b""
        parts = piece.split(b'"')
        yield b"".join(parts[in_string::2])
        in_string = (in_string + len(parts) - 1) % 2
