"""Reads files as sources, and writes plans to files."""
