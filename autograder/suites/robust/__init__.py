"""The hidden tests of `robust`."""
