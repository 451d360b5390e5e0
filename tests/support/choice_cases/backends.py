"""Choices of the steps that need a backend."""

import time

from tests.support.choice_cases.case import (
    Case,
)


def cases():
    rest, kafka = ("rest_api_reader",), ("kafka_source",)
    paged = {"pagination": "cursor", "cursor_path": "after", "record_path": "items"}
    pages = {"Take next as the cursor": "cursor_path", "Read only the first page": "max_pages"}
    return [
        Case("outside/http.py", {"This request only reads: send it again": "resend_post"}, "", lambda _: time.sleep(2), {"method": "POST", "timeout": 1}, rest),
        Case("outside/rest.py", pages, "", {"items": [{"n": 1}], "next": "b"}, paged, rest, press="Run"),
        Case("outside/kafka.py", {"Send such messages to the rejects": "bad_rows"}, data=["plain words"], kinds=kafka),
        Case("api/io/connections.py", {"Do not track offsets": "track_offsets"}, settings={"track_offsets": True, "sync_name": "a"}, kinds=kafka, press="Run"),
    ]  # fmt: skip
