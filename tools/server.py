"""The server of `lite serve`, for the tests and the benchmark."""

from lite.hosting.server import serving

__all__ = ["serving"]
