"""Finds a formula from examples of its result.

`terms` lists small formulas over one column, with the `*_operations` modules as its grammar. `joining` joins them into
the wanted texts, and ranks them by length and by how they fare on other rows. `search` adds the examples one by one. These
imitate the functions in Python, for speed, so `suggestions` has the engine check what they find.
"""
