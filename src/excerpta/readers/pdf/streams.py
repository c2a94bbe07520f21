"""Measuring what a PDF's streams unpack to, before PDFium holds them in memory."""

import base64
import re
import zlib

from excerpta.readers.limits import Allowance

_STREAM = re.compile(rb">>\s*stream\r?\n?")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
# Deflate can swell a thousandfold.
_CHUNK = 1 << 11


def check_unpacked_size(data: bytes, allowance: Allowance) -> None:
    position = 0
    while opening := _STREAM.search(data, position):
        dictionary = data[
            max(position, data.rfind(b"obj", position, opening.start())) : opening.end()
        ]
        end = data.find(b"endstream", opening.end())
        position = end if end >= 0 else len(data)
        if _NEVER_UNPACKED.search(dictionary):
            continue
        stream = data[opening.end() : position]
        try:
            if b"/ASCII85Decode" in dictionary:
                stream = base64.a85decode(stream.strip(), adobe=True)
            for layers_left in reversed(range(dictionary.count(b"/Fl"))):
                stream = _inflate(stream, allowance, keep=layers_left > 0)
        except (zlib.error, ValueError):
            continue  # Encrypted or damaged, which is for PDFium to judge.


def _inflate(stream: bytes, allowance: Allowance, keep: bool) -> bytes:
    inflater, kept = zlib.decompressobj(), []
    for start in range(0, len(stream), _CHUNK):
        piece = inflater.decompress(stream[start : start + _CHUNK])
        allowance.spend(len(piece))
        if keep:
            kept.append(piece)
        if inflater.eof:
            break
    return b"".join(kept)
