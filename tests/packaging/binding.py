"""Plays a match between two peers through ctypes alone: no header, no macro, no compiler.

Usage: binding.py LIBRARY

Each struct declares only its first members. The library is told the sizes, and takes the rest as
zero, just as it does for a program built against an older release.
"""

import ctypes as c
import sys
import time
from typing import Any

OK = 0
FINISHED = 1
EVENT_MESSAGE = 32
PHASE_PLAYING = 5
NOTICE_CHAT = 21


class Event(c.Structure):
    """Has a fixed size, since `step` gets an array of them."""

    _fields_ = [
        ("kind", c.c_int),
        ("player", c.c_int32),
        ("data", c.c_void_p),
        ("size", c.c_size_t),
        ("extra", c.c_void_p),
        ("extra_size", c.c_size_t),
        ("priority_and_flags", c.c_uint32 * 2),
        ("time_ms", c.c_int64),
        ("pointer_members", c.c_int32 * 10),
        ("reserved", c.c_uint64 * 4),
    ]


class Turn(c.Structure):
    _fields_ = [("number", c.c_int64), ("events", c.POINTER(Event)), ("event_count", c.c_size_t)]


class Region(c.Structure):
    _fields_ = [("name", c.c_char_p), ("item_size", c.c_size_t)]


Init = c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_void_p)
Step = c.CFUNCTYPE(None, c.c_void_p, c.POINTER(Turn))


class Game(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("version", c.c_uint32),
        ("content_hash", c.c_uint64),
        ("init", Init),
        ("step", Step),
    ]


class MatchDef(c.Structure):
    _fields_ = [
        ("game", c.POINTER(Game)),
        ("context", c.c_void_p),
        ("bind", c.c_char_p),
        ("port", c.c_uint16),
        ("any_port", c.c_bool),
        ("name", c.c_char_p),
    ]


class Error(c.Structure):
    _fields_ = [("code", c.c_int), ("reserved", c.c_uint32 * 3), ("text", c.c_char * 512)]


class Status(c.Structure):
    _fields_ = [
        ("phase", c.c_int),
        ("player", c.c_int32),
        ("turn", c.c_int64),
        ("agreed_turn", c.c_int64),
        ("checksum", c.c_uint64),
        ("counts", c.c_int32 * 4),
        ("turns", c.c_int64),
        ("pacing", c.c_int32 * 6),
        ("next_update_us", c.c_int64),
        ("result", c.c_int64),
        ("last_command", c.c_uint64),
        ("port", c.c_uint16),
    ]


class Notice(c.Structure):
    _fields_ = [
        ("kind", c.c_int),
        ("code", c.c_int),
        ("turn", c.c_int64),
        ("player", c.c_int32),
        ("value", c.c_int64),
        ("first_command", c.c_uint64),
        ("event", c.c_void_p),
        ("text", c.c_char * 512),
    ]


def load(path: str) -> c.CDLL:
    pointer, size = c.c_void_p, c.c_size_t
    signatures: dict[str, list[Any]] = {
        "ls_world_add_sized": [c.c_int, pointer, pointer, size, size, size],
        "ls_world_edit": [c.POINTER(c.c_int64), pointer, pointer],
        "ls_world_read": [c.POINTER(c.c_int64), pointer, pointer],
        "ls_world_end": [None, pointer, c.c_int64],
        "ls_match_host_sized": [pointer, pointer, pointer, size, size, size],
        "ls_match_join_sized": [pointer, pointer, c.c_char_p, pointer, size, size, size],
        "ls_match_update": [c.c_int, pointer, c.c_int32],
        "ls_match_send": [c.c_int, pointer, c.c_char_p, size],
        "ls_match_chat": [c.c_int, pointer, c.c_char_p, c.c_bool],
        "ls_match_poll_sized": [c.c_bool, pointer, pointer, size],
        "ls_match_status_sized": [None, pointer, pointer, size],
        "ls_match_world": [pointer, pointer],
        "ls_match_close": [None, pointer],
    }
    library = c.CDLL(path)
    for name, (result, *arguments) in signatures.items():
        getattr(library, name).restype = result
        getattr(library, name).argtypes = arguments
    return library


ls = load(sys.argv[1])
SCORES = Region(b"scores", c.sizeof(c.c_int64))


def init(world: int, _setup: int) -> int:
    return int(ls.ls_world_add_sized(world, c.byref(SCORES), 2, c.sizeof(Region), 0))


def step(world: int, turn: "c._Pointer[Turn]") -> None:
    """Adds each command's number to its player's score, and ends once both have one."""
    scores = ls.ls_world_edit(world, c.byref(SCORES))
    for event in turn[0].events[: turn[0].event_count]:
        if event.kind == EVENT_MESSAGE:
            scores[event.player] += int(c.string_at(event.data, event.size))
    if scores[0] and scores[1]:
        ls.ls_world_end(world, scores[0] + scores[1])


GAME = Game(b"sums", 1, 0, Init(init), Step(step))
SIZES = ( c.sizeof(MatchDef), c.sizeof(Game), 0)


class Peer:
    def __init__(self, name: bytes, command: bytes, address: bytes | None = None) -> None:
        definition = MatchDef(game=c.pointer(GAME), bind=b"127.0.0.1", any_port=True, name=name)
        error = Error()
        if address is None:
            self.match = ls.ls_match_host_sized(c.byref(definition), c.byref(error), *SIZES)
        else:
            self.match = ls.ls_match_join_sized(
                c.byref(definition), address, c.byref(error), *SIZES
            )
        if not self.match:
            sys.exit(error.text.decode())
        self.command = command
        self.has_greeted = False
        self.heard: list[str] = []

    def status(self) -> Status:
        status = Status()
        ls.ls_match_status_sized(self.match, c.byref(status), c.sizeof(status))
        return status

    def update(self) -> int:
        """Greets the other peer, and gives its command once it has heard both greetings."""
        if self.status().phase == PHASE_PLAYING and not self.has_greeted:
            self.has_greeted = ls.ls_match_chat(self.match, "¡hola!".encode(), False) == OK
        if self.command and len(self.heard) == 2:
            ls.ls_match_send(self.match, self.command, len(self.command))
            self.command = b""
        result = int(ls.ls_match_update(self.match, 2))
        notice = Notice()
        while ls.ls_match_poll_sized(self.match, c.byref(notice), c.sizeof(notice)):
            if notice.kind == NOTICE_CHAT:
                self.heard.append(notice.text.decode())
            elif notice.code != OK:
                sys.exit(notice.text.decode())
        return result


def main() -> None:
    host = Peer(b"Ana", b"40")
    peers = [host, Peer(b"Ben", b"2", b"127.0.0.1:%d" % host.status().port)]
    deadline = time.monotonic() + 60
    while [peer.update() for peer in peers] != [FINISHED, FINISHED]:
        if time.monotonic() > deadline:
            sys.exit("The match did not finish.")
    for peer in peers:
        scores = ls.ls_world_read(ls.ls_match_world(peer.match), c.byref(SCORES))
        agrees = peer.status().checksum == host.status().checksum != 0
        print(scores[:2], peer.status().result, agrees, ascii(peer.heard))
    for peer in peers:
        ls.ls_match_close(peer.match)


main()
