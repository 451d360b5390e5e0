"""The calls that the page makes to the engine in its Web Worker."""
