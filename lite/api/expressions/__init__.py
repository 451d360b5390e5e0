"""Expressions and selectors, with Polars' names."""
