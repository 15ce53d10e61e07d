"""The named mistakes of `robust`, one module for each exercise."""
