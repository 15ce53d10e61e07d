"""Checking from inside a running notebook."""
