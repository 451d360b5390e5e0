"""The public, Polars-style API."""
