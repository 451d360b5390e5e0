"""The Delta table features that we support. A table that needs any other is refused, with the feature's name."""

import re

from lite.delta.actions import Protocol
from lite.delta.snapshot import Snapshot
from lite.errors import UnsupportedError

_READABLE = {"columnMapping", "deletionVectors", "timestampNtz", "v2Checkpoint", "vacuumProtocolCheck"}
_WRITABLE = {"appendOnly", "changeDataFeed", *_READABLE}
# A table may list these features without using them. We refuse to write only if the pattern beside the feature matches
# the table's schema or configuration.
_UNWRITABLE_IN_USE = {
    "invariants": r'"delta\.invariants"',
    "checkConstraints": r"(?i)'delta\.constraints\.",
    "generatedColumns": r'"delta\.generationExpression"',
    "identityColumns": r'"delta\.identity\.',
    "allowColumnDefaults": r'"CURRENT_DEFAULT"',
    "inCommitTimestamp": r"(?i)'delta\.enableInCommitTimestamps': 'true'",
    "columnMapping": r"(?i)'delta\.columnMapping\.mode': '(name|id)'",
}
# The features that each legacy writer version implies.
_LEGACY_WRITER_FEATURES = [
    (2, "appendOnly"),
    (2, "invariants"),
    (3, "checkConstraints"),
    (4, "changeDataFeed"),
    (4, "generatedColumns"),
]
_LEGACY_WRITER_FEATURES += [(5, "columnMapping"), (6, "identityColumns")]


def _refuse(name: str, action: str, features: set[str]) -> None:
    if features:
        raise UnsupportedError(
            f'Table "{name}" cannot be {action}: it needs the Delta feature {", ".join(sorted(features))}.'
        )


def check_readable(name: str, snapshot: Snapshot) -> None:
    protocol = snapshot.protocol
    newer = {f"reader version {protocol.min_reader_version}"} if protocol.min_reader_version > 3 else set()
    _refuse(name, "read", newer | set(protocol.reader_features or ()) - _READABLE)


def check_writable(name: str, snapshot: Snapshot) -> None:
    protocol, metadata_text = snapshot.protocol, f"{snapshot.metadata.schema_string} {snapshot.configuration}"
    newer = {f"writer version {protocol.min_writer_version}"} if protocol.min_writer_version > 7 else set()
    in_use = {feature for feature, pattern in _UNWRITABLE_IN_USE.items() if re.search(pattern, metadata_text)}
    _refuse(
        name, "written", newer | in_use | set(protocol.writer_features or ()) - _WRITABLE - _UNWRITABLE_IN_USE.keys()
    )


def upgrade_protocol_for(protocol: Protocol, tracks_changes: bool, has_ntz: bool) -> Protocol:
    """The lowest protocol version that supports these features and all those that the table already had."""
    reader, writer = protocol.min_reader_version, protocol.min_writer_version
    if writer < 7 and not has_ntz:
        return Protocol(reader, max(writer, 4)) if tracks_changes else protocol
    wanted = ["changeDataFeed"] * tracks_changes + ["timestampNtz"] * has_ntz
    if writer == 7:
        writers = list(protocol.writer_features or ())
        if set(wanted) <= set(writers):
            return protocol
    else:
        # Column mapping also needs reader version 2, so without that the table never had it.
        writers = [
            name
            for version, name in _LEGACY_WRITER_FEATURES
            if version <= writer and (name != "columnMapping" or reader > 1)
        ]
    writers = list(dict.fromkeys([*writers, *wanted]))
    if reader < 3 and not has_ntz:
        return Protocol(reader, 7, None, writers)
    # A reader-writer feature must be in both lists.
    readers = [*(protocol.reader_features or ()), *(name for name in writers if name in _READABLE)]
    return Protocol(3, 7, list(dict.fromkeys(readers)), writers)
