"""Workarounds for the libraries that we build on, one module for each. docs/contributing/dependencies.md lists them."""
