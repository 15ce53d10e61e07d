"""The known mistakes of `gda`, one module for each exercise."""
