#!/usr/bin/env python3
"""Writes a file as a C array: enemy.mn becomes `enemy_mn`. Usage: embed.py INPUT OUTPUT"""

import re
import sys
from pathlib import Path

BYTES_PER_LINE = 16


def as_c_array(name: str, data: bytes) -> str:
    lines = [
        "    " + " ".join(f"0x{byte:02x}," for byte in data[at : at + BYTES_PER_LINE])
        for at in range(0, len(data), BYTES_PER_LINE)
    ]
    return "\n".join([f"static const unsigned char {name}[] = {{", *lines, "};", ""])


def main(source: Path, header: Path) -> None:
    name = re.sub(r"[^A-Za-z0-9]", "_", source.name)
    header.write_text(as_c_array(name, source.read_bytes()), encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
