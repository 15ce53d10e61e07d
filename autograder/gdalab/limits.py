"""The limits that local checks share with the grader."""

import mmap
import sys
from pathlib import Path

CPU_SECONDS = 10.0  # for each exercise
MEMORY_BYTES = 512 * 2**20  # on top of the warm interpreter


def address_space_limit() -> int:
    """This process's size now plus the allowance, or 0 where the system enforces no such limit."""
    if sys.platform != "linux":
        return 0
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    return pages * mmap.PAGESIZE + MEMORY_BYTES
