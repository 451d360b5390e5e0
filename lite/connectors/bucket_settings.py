"""The settings of a connection to a bucket, and the arguments that they give obstore.

Without credentials obstore would look for the machine's own, so each connection must say how it logs in.
"""

import re
from collections.abc import Callable
from typing import Any, ClassVar

import msgspec

from lite.connectors.connection import Connection
from lite.connectors.logins import check_login
from lite.errors import SettingsError


def _provider(**login: str | None) -> Callable[[], dict[str, str | None]]:
    """As plain arguments, credentials would be mixed with those in the environment, or give way to them."""
    return lambda: login | {"expires_at": None}


class BucketSettings(msgspec.Struct, kw_only=True):
    LOGINS: ClassVar[tuple[tuple[str, ...], ...]]

    endpoint: str = ""
    anonymous: bool = False
    machine_identity: bool = False

    def arguments(self, connection: Connection) -> dict[str, Any]:
        check_login(self, *self.LOGINS, ("anonymous",), ("machine_identity",))
        if self.endpoint and not re.fullmatch(r"https?://[^?#@\s]+", self.endpoint):
            raise SettingsError("Its endpoint must be an address, such as https://storage.example.com.")
        given = self._arguments(connection)
        return {name: value for name, value in given.items() if value} | {"skip_signature": self.anonymous}

    def _arguments(self, connection: Connection) -> dict[str, Any]:
        raise NotImplementedError

    def names_of(self, bucket: str) -> list[str]:
        """How a URI may name the bucket."""
        return [bucket]


class S3Settings(BucketSettings):
    LOGINS = (("access_key_id", "secret_access_key"),)

    region: str = ""
    access_key_id: str = ""
    secret_access_key: str = ""
    session_token: str = ""

    def _arguments(self, connection: Connection) -> dict[str, Any]:
        keys = {"access_key_id": self.access_key_id, "secret_access_key": self.secret_access_key}
        return {
            "endpoint": self.endpoint.rstrip("/"),
            "region": self.region,
            "conditional_put": "etag",
            "credential_provider": self.access_key_id and _provider(**keys, token=self.session_token or None),
        }


class GoogleSettings(BucketSettings):
    LOGINS = (("service_account_file",), ("service_account_key",), ("token",))

    service_account_file: str = ""
    service_account_key: str = ""
    token: str = ""

    def _arguments(self, connection: Connection) -> dict[str, Any]:
        return {
            "base_url": self.endpoint.rstrip("/"),
            "service_account": self.service_account_file and str(connection.path(self.service_account_file)),
            "service_account_key": self.service_account_key,
            "credential_provider": self.token and _provider(token=self.token),
        }


class AzureSettings(BucketSettings):
    LOGINS = (("account_key",), ("sas_token",), ("tenant_id", "client_id", "client_secret"))

    account_name: str = ""
    account_key: str = ""
    sas_token: str = ""
    tenant_id: str = ""
    client_id: str = ""
    client_secret: str = ""

    def _arguments(self, connection: Connection) -> dict[str, Any]:
        if not self.account_name:
            raise SettingsError("It needs account_name, the storage account that has the container.")
        same = ("account_name", "tenant_id", "client_id", "client_secret")
        login = {"access_key": self.account_key} if self.account_key else {"sas_token": self.sas_token}
        return {name: getattr(self, name) for name in same} | {
            "endpoint": self.endpoint.rstrip("/"),
            "credential_provider": any(login.values()) and _provider(**login),
        }

    def names_of(self, bucket: str) -> list[str]:
        return [bucket, *(f"{bucket}@{self.account_name}.{service}.core.windows.net" for service in ("dfs", "blob"))]
