"""LazyFrame, DataFrame and Series.

`lazyframe.py` holds the classes, with each method's signature and docstring. A method of more than a few lines calls a
plain function in one of the other modules. Those import LazyFrame only for their annotations.
"""
