"""What student code may use. docs/grading.md states these for instructors."""

from gdalab import limits as shared

MEBIBYTE = 2**20

CPU_SECONDS = shared.CPU_SECONDS
IDLE_SECONDS = 10.0  # asleep or blocked, for each exercise
WALL_SECONDS = 600.0  # the backstop, for a machine so busy that CPU time hardly passes
MEMORY_BYTES = shared.MEMORY_BYTES
THREADS = 32
OPEN_FILES = 32
FILE_BYTES = 8 * MEBIBYTE
SCRATCH_BYTES = 32 * MEBIBYTE
SCRATCH_FILES = 256
REPLY_BYTES = MEBIBYTE  # on top of twice the expected result
REFERENCE_CALL_BYTES = 8 * MEBIBYTE
