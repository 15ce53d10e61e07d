"""The time, memory and files that student code may use, in the grader and in local checks.

docs/grading.md states these limits. *Scratch work* is the statements of a notebook on which no
answer depends. A *trial* is one function run on all the cases of its exercise.
"""

MEBIBYTE = 2**20

READING_SECONDS = 10.0  # for parsing all the files of one hand-in

# Running the notebook itself. Time counts whether it is spent computing or waiting.
STATEMENT_SECONDS = 1.0  # for each top-level statement of scratch work
ESSENTIAL_STATEMENT_SECONDS = 3.0  # for each that an answer may depend on
SCRATCH_SECONDS = 2.0  # once all runs together have taken this long, scratch work is left out
SCRATCH_MEMORY_BYTES = 64 * MEBIBYTE  # and likewise once it has left this much memory in use
NOTEBOOK_SECONDS = 30.0  # for all runs together

# Calling the answers.
CPU_SECONDS = 10.0  # for each trial of an exercise
SECONDS_AFTER_A_HANG = 0.25  # for a trial that runs a function which has already hung
ALL_TRIALS_SECONDS = 300.0
WALL_SECONDS = 600.0  # the backstop, for a machine so busy that CPU time hardly passes

# Searching for the line at fault. A step is about one line of NumPy on a small array.
SEARCH_STEPS = 200_000
SEARCH_STEPS_IF_NAMED = 80_000
SEARCH_REFERENCE_CALLS = 4000  # a backstop too: past it, the grader misses what a check finds
SEARCH_SECONDS = 4.0  # the backstop, for steps that are far slower than usual

MEMORY_BYTES = 512 * MEBIBYTE  # on top of the warm interpreter and of what scratch work may hold
THREADS = 32
OPEN_FILES = 32
FILE_BYTES = 8 * MEBIBYTE
FOLDER_BYTES = 32 * MEBIBYTE
FOLDER_FILES = 256
REPLY_BYTES = MEBIBYTE  # on top of twice the expected result
REFERENCE_CALL_BYTES = 8 * MEBIBYTE
