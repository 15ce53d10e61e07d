"""The hidden suite of `gda`."""
