"""Usage: round_trip.py PROGRAM FOLDER

Imports and exports each dump in the folder, and compares the two with Python's own JSON parser.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

LOCAL_SLOT: dict[int, int] = {0: 5, 1: 3, 2: 4, 3: 5, 32: 4, 33: 8, 34: 12, 35: 12, 64: 5}


def filled_out(event: list[Any]) -> list[Any]:
    """Akashic reads a missing slot as null, null flags as 0 and a null local slot as false."""
    local = LOCAL_SLOT[event[0]]
    slots = event + [None] * (local + 1 - len(event))
    slots[1] = slots[1] or 0
    slots[local] = bool(slots[local])
    return slots


def meaning(path: Path) -> str:
    dump = json.loads(path.read_text(encoding="utf-8"))
    first, last, ticks = dump["tickList"] or (None, None, [])
    events = [(tick[0], filled_out(event)) for tick in ticks for event in tick[1]]
    storage = [(tick[0], tick[2]) for tick in ticks if tick[2:] and tick[2]]
    return json.dumps([first, last, events, storage, dump["startPoints"]], sort_keys=True)


def main(program: str, folder: str) -> None:
    dumps = sorted(Path(folder).glob("*.json"))
    with tempfile.TemporaryDirectory() as scratch:
        replay, copy = Path(scratch, "replay.lsr"), Path(scratch, "copy.json")
        for dump in dumps:
            subprocess.run([program, "playlog", "import", dump, replay], check=True)
            subprocess.run([program, "playlog", "export", replay, copy], check=True)
            if meaning(copy) != meaning(dump):
                sys.exit(f"{dump.name} has changed its meaning")
    print(len(dumps), "dumps")


if __name__ == "__main__":
    main(*sys.argv[1:])
