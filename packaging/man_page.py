#!/usr/bin/env python3
"""Usage: man_page.py PROGRAM. Prints its man page, made from what every --help says."""
import re
import subprocess
import sys
from typing import Iterator, List, Tuple


def ask(command: List[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return r"\&" + re.sub(r"`([^`]*)`", r"\\fB\1\\fR", text)


def split_row(line: str) -> Tuple[str, str]:
    name, _, meaning = line.strip().partition("  ")
    return name, meaning.strip()


def paragraphs_of(command: List[str]) -> List[List[str]]:
    return [text.splitlines() for text in ask(command + ["--help"]).split("\n\n")]


def subcommands_in(paragraphs: List[List[str]]) -> List[str]:
    return [line.split()[0] for lines in paragraphs if lines[0] == "Commands:" for line in lines[1:]]


def describe(paragraphs: List[List[str]]) -> Iterator[str]:
    for lines in paragraphs:
        if lines[0] == "Examples:":
            yield from (".PP", "Examples:", ".RS", ".nf")
            yield from (escape(line.strip()) for line in lines[1:])
            yield from (".fi", ".RE")
        elif lines[0].startswith("  -") or re.match(r"  [A-Z]\S*  ", lines[0]):
            for name, meaning in map(split_row, lines):
                yield from (".TP", rf"\fB{escape(name)}\fR", escape(meaning))
        elif lines[0] != "Commands:" and "COMMAND --help" not in lines[0]:
            yield ".PP"
            yield from map(escape, lines)


def sections_under(command: List[str]) -> Iterator[str]:
    for name in subcommands_in(paragraphs_of(command)):
        usage, *rest = paragraphs_of(command + [name])
        yield f'.SS "{escape(usage[0].partition("Usage: ")[2])}"'
        yield from list(describe(rest))[1:]
        yield from sections_under(command + [name])


def page(program: str) -> Iterator[str]:
    _, (summary, *details), *_ = paragraphs_of([program])
    yield f'.TH LOCKSTEP 1 "" "{ask([program, "--version"]).strip()}"'
    yield from (".SH NAME", r"lockstep \- " + summary[0].lower() + summary[1:].rstrip("."))
    yield from (".SH SYNOPSIS", ".B lockstep", r"\fICOMMAND\fR ...", ".SH DESCRIPTION")
    yield from map(escape, details)
    yield ".SH COMMANDS"
    yield from sections_under([program])


if __name__ == "__main__":
    sys.stdout.buffer.write(("\n".join(page(sys.argv[1])) + "\n").encode())
