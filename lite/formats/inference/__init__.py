"""Type inference, and finding a table's header, footer and total rows."""
