"""How much memory another process holds.

A limit set by the system would not do. macOS enforces none, and Linux's counts the space that
threads and linear algebra reserve for each core and never use.
"""

import ctypes
import mmap
import sys
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path


def bytes_held(process: BaseProcess) -> int:
    """The process's private memory in bytes: 0 once it has ended, or if the system will not say."""
    if sys.platform == "win32":
        # PROCESS_MEMORY_COUNTERS: two 32-bit fields, then eight sizes.
        counters = (ctypes.c_uint64 * 9)()
        handle = ctypes.c_void_p(process.sentinel)
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(handle, counters, ctypes.sizeof(counters))
        return int(counters[7])  # PagefileUsage: its private memory, paged out or not.
    elif sys.platform == "darwin":  # noqa: RET505
        # rusage_info_v0: 16 bytes of identity, then ten counts.
        usage = (ctypes.c_uint64 * 12)()
        ctypes.CDLL(None).proc_pid_rusage(process.pid, 0, usage)
        return int(usage[9])  # ri_phys_footprint, which counts compressed pages too.
    else:
        with suppress(OSError):
            _, resident, shared, *_ = Path(f"/proc/{process.pid}/statm").read_bytes().split()
            return (int(resident) - int(shared)) * mmap.PAGESIZE
        return 0
