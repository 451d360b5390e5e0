"""Runs plans on DuckDB: pushes columns and filters down to the sources, scans and caches them, and returns Arrow."""
