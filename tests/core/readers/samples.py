"""Files made in memory, and datasets as plain values."""

import io
import struct
import tarfile
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

CASES = Path(__file__).parent / "cases"


def cells(items):
    return {column.name: [column.cell(row) for row in range(len(items))] for column in items.columns}


def labels(dataset):
    return [dataset.classes[code] for code in dataset.labels]


def bodies(items):
    return [message.body for message in items.messages]


def warned(reading, *words):
    return any(all(word in warning for word in words) for warning in reading.warnings)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def tarred(files, compression=""):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            raw = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(raw)
            archive.addfile(member, io.BytesIO(raw))
    return data.getvalue()


def ods(sheets):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        number = f' office:value="{value}"' if kind == "float" else ""
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="{kind}"{number}>{text}</table:table-cell>'

    def table(name, rows):
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{body}</table:table>'

    tables = "".join(table(*sheet) for sheet in sheets.items())
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:spreadsheet>{tables}</office:spreadsheet>",
        }
    )


def idx(values):
    values = np.asarray(values, np.uint8)
    return struct.pack(f">HBB{values.ndim}I", 0, 8, values.ndim, *values.shape) + values.tobytes()


def glyph(side=16, shift=0):
    """An L, which no turn or mirror leaves alike."""
    ink = np.zeros((side, side), np.uint8)
    ink[3:-3, 4 + shift] = ink[-4, 4 + shift : -3] = 255
    return ink


def encoded(pixels, format="PNG", **details):
    data = io.BytesIO()
    Image.fromarray(pixels).save(data, format, **details)
    return data.getvalue()


def email(body, subject="Note", more=""):
    return f"{more}From: sender@example.com\nSubject: {subject}\n\n{body}\n"


def mbox(*messages):
    return "".join(f"From sender@example.com Mon Jan  6 10:00:00 2025\n{message}\n" for message in messages)
