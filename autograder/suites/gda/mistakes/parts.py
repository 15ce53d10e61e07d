"""What the catalogues share."""

from functools import partial

# The constants that people add "for safety".
EPSILONS = (1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-12)


def variants(known, keyword, values):
    """The same mistake with other values of one of its keyword arguments."""
    for value in values:
        known.variant(partial(known.implementations[0], **{keyword: value}))
