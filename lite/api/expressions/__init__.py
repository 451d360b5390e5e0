"""Expressions and selectors, with Polars' names.

Imports go one way: `selectors` and `functions` import `expr`, which imports the namespaces (`strings`, `temporal`,
`lists`, `structs`, `names`), which import their shared base classes. A namespace names Expr only in annotations.
"""
