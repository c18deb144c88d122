"""Decodes and encodes a firmware's structs by its StructDB database.

    db = structdb.open("firmware.xml")
    for frame in db.frames("telemetry", "capture.bin"):
        print(frame.type, frame.payload)
"""

from ._database import Database, open
from ._errors import Code, Error
from ._native import Frame
from ._streams import Counts, Frames
from ._tables import Tables
from ._types import Member, Type

__all__ = ["Code", "Counts", "Database", "Error", "Frame", "Frames", "Member", "Tables", "Type", "open"]
