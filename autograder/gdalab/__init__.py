"""What a student's notebook imports: checks, hints, data sets and plots. It holds no answer."""
