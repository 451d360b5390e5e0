"""Formula text to an expression. It is parsed, never evaluated as Python."""
