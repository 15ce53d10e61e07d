"""What the catalogues share."""

# The constants that people add "for safety".
EPSILONS = (1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-12)
