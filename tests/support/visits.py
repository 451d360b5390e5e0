"""Runs inside the page's worker. It plays the page's part in the parse cache, so that a new visit needs no page start."""

from lite.api import session
from lite.api.io.files import read_with
from lite.formats.options import ReadOptions
from lite.formats.reading import parse_cache
from lite.formats.reading.parsed_file import DamagedEntry


class Visits:
    max_bytes = 1 << 30

    def __init__(self):
        self.session, self.entries = session.current_session(), {}
        self.engine, self.usual = self.session.engine, (self.session.parse_cache, dict(vars(parse_cache)))
        parse_cache._MIN_FILE_BYTES = parse_cache._BATCH_BYTES = 1
        self.session.parse_cache = parse_cache.ParseCache(self.engine, self)

    def end(self):
        self.session.parse_cache = self.usual[0]
        vars(parse_cache).update(self.usual[1])

    def may_keep(self, identity):
        return True

    def get(self, key):
        return self.entries.get(key)

    def put(self, key, identities, blob):
        self.entries[key] = blob

    def next(self):
        while self.session.parse_cache.write_some():
            pass
        self.engine._remembered.clear()
        self.engine.cache.clear()
        self.session.parse_cache = parse_cache.ParseCache(self.engine, self)

    def has_parsed(self):
        return bool(self.session.parse_cache._watched)

    def damage(self, share, is_cut):
        for key, blob in self.entries.items():
            data = bytearray(blob.open().read())
            data[at := int(blob.size * share)] ^= 1
            self.entries[key] = self.engine.runtime.blob_of(bytes(data[:at] if is_cut else data))

    def read(self, path, columns=None, known=(), **options):
        """The rows, with their types, rejects and notices. Like the worker, it starts again after damage."""
        try:
            with session.current_run() as run:
                rows, rejects, _ = read_with(run, path, ReadOptions(**options), known)
                result = (rows.select(columns) if columns else rows).collect()
                return dict(result.schema), result.rows(), rejects.collect().rows(), rows.notices
        except DamagedEntry:
            return self.read(path, columns, known, **options)
