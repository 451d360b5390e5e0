"""The kinds of connection, by the scheme of their URL."""

from pkgutil import resolve_name
from typing import NamedTuple

from lite.connectors.connection import Connection
from lite.connectors.connector import Connector
from lite.errors import CapabilityError
from lite.runtime.outside import Capability


class Kind(NamedTuple):
    """`connector` names a class in this package. Its module is imported only if a connection needs it."""

    capability: Capability
    connector: str

    def connector_for(self, connection: Connection) -> Connector:
        try:
            connector: Connector = resolve_name(f"lite.connectors.{self.connector}")(connection)
        except ImportError as error:
            raise missing_extra(error) from None
        return connector


KINDS = {
    "postgresql": Kind("database", "databases.postgresql:Postgres"),
    "postgres": Kind("database", "databases.postgresql:Postgres"),
    "mysql": Kind("database", "databases.mysql:MySql"),
    "mariadb": Kind("database", "databases.mysql:MySql"),
    "sqlite": Kind("database", "databases.sqlite:Sqlite"),
    "s3": Kind("cloud", "buckets:Bucket"),
    "gs": Kind("cloud", "buckets:Bucket"),
    "az": Kind("cloud", "buckets:Bucket"),
    "sftp": Kind("sftp", "sftp:Sftp"),
    "kafka": Kind("kafka", "kafka:Kafka"),
    "ga4": Kind("google_analytics", "analytics:Analytics"),
}

ACTIONS: dict[Capability, tuple[str, ...]] = {
    "database": ("read", "write", "upsert", "validate", "connections"),
    "cloud": ("list", "read", "write", "validate", "connections"),
    "sftp": ("list", "read", "validate", "connections"),
    "kafka": ("read", "commit", "topics", "reset_offsets", "validate", "connections"),
    "google_analytics": ("read", "validate", "connections"),
}


def missing_extra(error: ImportError) -> CapabilityError:
    return CapabilityError(
        f'It needs the package {error.name}, which is not installed. Run: pip install "lite-flows[connectors]"'
    )
