"""Pictures for the notebooks. They draw the numbers that they are given and compute no answer."""
