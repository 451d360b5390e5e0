import mmap

import pyarrow as pa

import lite
from tests.support.oracles import columns


def test_text_that_lies_past_2_gib_of_its_array_is_read():
    far = 2**31
    data = mmap.mmap(-1, far + 3)  # pages that are never written to cost no memory
    data[far:] = b"abc"
    offsets = pa.array([far, far + 1, far + 1, far + 3]).buffers()[1]
    text = pa.Array.from_buffers(pa.large_string(), 3, [None, offsets, pa.py_buffer(data)])
    assert columns(lite.from_arrow(pa.table({"n": [1, 2, 3], "text": text}))) == {
        "n": [1, 2, 3],
        "text": ["a", "", "bc"],
    }
