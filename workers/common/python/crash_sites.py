"""Names the native functions in which a forked child dies, without a debugger."""

import bisect
import ctypes
import functools
import mmap
import signal
import struct
from pathlib import Path

FATAL_SIGNALS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT)
MOST_FRAMES = 64
NAMED_FRAMES = 2

# Frames in these libraries say nothing about the optimizer.
RUNTIME = ("libc.", "libc-", "libm.", "libstdc++", "libgcc_s", "libffi", "_ctypes", "linux-vdso")
# The last is LLVM's, which passes a signal on.
BYSTANDERS = ("std::", "__", "SignalHandler")
ALLOCATOR = {"malloc", "calloc", "realloc", "free", "cfree", "posix_memalign", "memalign"}

_libc = ctypes.CDLL(None)


class _DlInfo(ctypes.Structure):
    _fields_ = (
        ("path", ctypes.c_char_p),
        ("base", ctypes.c_void_p),
        ("symbol", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
    )


@functools.cache
def _functions(library: str) -> tuple[list[tuple[int, int, int]], mmap.mmap]:
    """The start, size and name's offset of each function in a 64-bit ELF file, and its bytes.

    dladdr() knows only the exported ones.
    """
    with open(library, "rb") as file:
        elf = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    table, entry_size, count = struct.unpack_from("<Q10xHH", elf, 0x28)
    sections = [struct.unpack_from("<4xI16xQQI", elf, table + i * entry_size) for i in range(count)]
    symbol_tables, function = (2, 11), 2
    functions = [
        (start, length, sections[strings][1] + name)
        for kind, offset, size, strings in sections
        if kind in symbol_tables
        for name, info, start, length in struct.iter_unpack("<IB3xQQ", elf[offset : offset + size])
        if info & 15 == function and length
    ]
    return sorted(functions), elf


def _qualified_name(symbol: bytes) -> str:
    """`ns::Class::method`, without the types and suffixes that change from build to build."""
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_char_p
    symbol = symbol.partition(b".")[0]
    text = (demangle(symbol, None, None, None) or symbol).decode()
    depth, name = 0, ""
    for character in text.replace("(anonymous namespace)::", ""):
        depth += character in "<([{"
        name += "" if depth else character
        depth = max(0, depth - (character in ">)]}"))
    return max(name.split(), key=lambda word: (word.count("::"), len(word))).strip(":")


@functools.cache
def _locate(address: int) -> tuple[str, str]:
    """The file name of the library at an address, and the function if it has a symbol."""
    info = _DlInfo()
    if not _libc.dladdr(ctypes.c_void_p(address), ctypes.byref(info)):
        return "", ""
    path = Path(info.path.decode())
    if path.name.startswith(RUNTIME) or not path.is_file():
        return path.name, (info.symbol or b"").decode().removeprefix("__libc_")
    functions, elf = _functions(str(path))
    offset = address - info.base
    index = bisect.bisect(functions, (offset + 1, 0, 0)) - 1
    if index < 0 or offset >= functions[index][0] + functions[index][1]:
        return path.name, ""
    name = functions[index][2]
    return path.name, _qualified_name(elf[name : elf.find(b"\0", name)])


class CrashSites:
    """Made before the fork. The child leaves its stack in shared memory for the parent."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, MOST_FRAMES * ctypes.sizeof(ctypes.c_void_p))
        self._frames = (ctypes.c_void_p * MOST_FRAMES).from_buffer(self._memory)
        self._handler = ctypes.CFUNCTYPE(None, ctypes.c_int)(self._record)
        self._backtrace, self._raise = _libc.backtrace, _libc["raise"]
        # Its first call loads a library, which a dying process could not.
        self._backtrace(self._frames, 1)

    def _record(self, number: int) -> None:
        self._backtrace(self._frames, MOST_FRAMES)
        self._raise(number)

    def watch(self) -> None:
        """Call it in the child. Python's own handlers would run too late."""
        ctypes.memset(self._frames, 0, len(self._memory))
        for number in FATAL_SIGNALS:
            _libc.sysv_signal(number, self._handler)  # It resets itself, so `raise` kills.

    def describe(self) -> str:
        """Where the child has died, as the end of a sentence. Empty if that is not known."""
        # A return address may be the first byte of the next function.
        frames = [_locate(address - 1) for address in self._frames if address]
        # The handler's frames end at the C library's return from a signal.
        while frames and not frames[0][0].startswith(("libc.", "libc-")):
            del frames[0]
        names: list[str] = []
        for library, function in frames:
            if library.startswith(("python", "libpython")) or len(names) == NAMED_FRAMES:
                break
            if library.startswith(RUNTIME):
                # The allocator notices damage long after it was done.
                if function in ALLOCATOR:
                    return ", from a corrupt heap"
            elif function and not function.startswith(BYSTANDERS) and function not in names:
                names.append(function)
        return " in " + ", called by ".join(names) if names else ""
