"""Reading one or many files as one table: which files, in what order, and a report on each."""
