"""The Delta Lake protocol, over a store."""
