"""Parquet, decoded by arro3."""
