"""Finds or installs the browsers that the tests and the benchmark drive."""
