"""What the grader and a zygote say to each other once it is ready: one number at a time."""

COMMAND_BYTES = 4
FORK = 0  # answered with the new guest's process id; any other number is a guest to end


def pack(number: int) -> bytes:
    return number.to_bytes(COMMAND_BYTES, "big")


def unpack(data: bytes) -> int:
    return int.from_bytes(data, "big")
