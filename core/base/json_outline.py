"""The punctuation of a JSON text, which tells what parsing it would cost before any memory is taken."""

from collections.abc import Iterable, Iterator


def outline(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Yields what stands outside the strings, for each piece of the text."""
    in_string, escape = 0, b""
    for piece in pieces:
        piece = escape + piece
        if b"\\" in piece:
            piece = piece.replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if piece.endswith(b"\\") else b""
        parts = piece.split(b'"')
        yield b"".join(parts[in_string::2])
        in_string = (in_string + len(parts) - 1) % 2
