"""LazyFrame, DataFrame and Series."""
