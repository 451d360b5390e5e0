"""Installs Debian's servers for the tests of the connectors, and runs its databases on loopback in temporary folders."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import Any

import psycopg
import pymysql

from tools.setup import install_from_debian, is_debian

# Each package, a file that it installs, and the system service that comes with it.
_PACKAGES = {
    "postgresql": ("usr/lib/postgresql/*/bin/postgres", "postgresql"),
    "mariadb-server-core": ("usr/sbin/mariadbd", None),
    "mariadb-client-core": ("usr/bin/my_print_defaults", None),
    "openssh-server": ("usr/sbin/sshd", "ssh"),
    "libnss-wrapper": ("usr/lib/*/libnss_wrapper.so", None),
}
_START_SECONDS = 90


def _from_debian(package: str) -> Path | None:
    return max(Path("/").glob(_PACKAGES[package][0]), default=None)


def postgresql_program() -> Path | None:
    found = _from_debian("postgresql") or shutil.which("postgres")
    return Path(found) if found else None


def mariadb_program() -> Path | None:
    found = _from_debian("mariadb-server-core") or shutil.which("mariadbd")
    return Path(found) if found else None


def ensure() -> None:
    missing = [package for package in _PACKAGES if not _from_debian(package)]
    if not missing or not is_debian():
        return
    print(f"Installing {', '.join(missing)}…", flush=True)
    if not install_from_debian("--no-install-recommends", *missing):
        print(f"That takes root. Their tests skip until you run: sudo apt-get install {' '.join(missing)}", flush=True)
        return
    # Debian starts a service as it installs it. The tests start their own servers, so these are turned off again.
    for service in filter(None, (_PACKAGES[package][1] for package in missing)):
        for command in (["/usr/sbin/service", service, "stop"], ["/usr/sbin/update-rc.d", service, "disable"]):
            subprocess.run(command, capture_output=True, check=False)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return int(unused.getsockname()[1])


@contextmanager
def _home() -> Iterator[tuple[Path, dict[str, Any]]]:
    """A folder, and how to start a process that owns it. Neither database runs as root."""
    with tempfile.TemporaryDirectory(prefix="lite-server-") as folder:
        if is_root := os.name == "posix" and os.geteuid() == 0:
            shutil.chown(folder, "nobody")
        yield Path(folder), {"cwd": folder, "user": "nobody" if is_root else None}


def _prepare(command: Sequence[str | Path], options: dict[str, Any]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stdout}{done.stderr}")


@contextmanager
def _running(
    command: Sequence[str | Path], options: dict[str, Any], connect: Callable[[], Any], stop: int
) -> Iterator[None]:
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(command, stdout=log, stderr=log, **options) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while True:
                with suppress(psycopg.OperationalError, pymysql.OperationalError):
                    connect().close()
                    break
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{command[0]} did not start: {log.read()}")
                time.sleep(0.05)
            yield
        finally:
            server.send_signal(stop)


@contextmanager
def postgresql() -> Iterator[str]:
    """Yields the URL of its superuser."""
    program, port, password = postgresql_program(), free_port(), token_hex(12)
    assert program
    with _home() as (folder, options):
        (folder / "password").write_text(password)
        login = ["--username=admin", "--pwfile=password", "--auth=scram-sha-256"]
        _prepare([program.with_name("initdb"), "data", *login, "--no-sync", "--encoding=UTF8", "--no-locale"], options)
        settings = [f"--port={port}", "--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--fsync=off"]
        url = f"postgresql://admin:{password}@127.0.0.1:{port}/postgres"
        # The zone is not UTC, so that a value which depends on it shows.
        command: list[str | Path] = [program, "-D", "data", *settings, "--timezone=Asia/Tokyo"]
        with _running(command, options, lambda: psycopg.connect(url), signal.SIGQUIT):
            yield url


@contextmanager
def mariadb() -> Iterator[str]:
    """Yields the URL of a user with all rights, and a database `shop`."""
    program, port, password = mariadb_program(), free_port(), token_hex(12)
    assert program
    with _home() as (folder, options):
        common = ["--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}", "--innodb-log-file-size=16M"]
        common += ["--innodb-flush-log-at-trx-commit=0", "--skip-name-resolve", "--debug-no-sync"]
        _prepare(["mariadb-install-db", *common, "--skip-test-db"], options)
        (folder / "start.sql").write_text(
            f"CREATE DATABASE shop;\nGRANT ALL ON *.* TO admin@'127.0.0.1' IDENTIFIED BY '{password}' WITH GRANT OPTION;\n"
        )
        settings = [
            f"--port={port}",
            "--bind-address=127.0.0.1",
            f"--socket={folder}/socket",
            f"--init-file={folder}/start.sql",
        ]
        # It is neither in UTC nor strict, so that a value which it would shift or cut shows.
        command: list[str | Path] = [program, *common, *settings, "--default-time-zone=+09:00", "--sql-mode="]

        def connect() -> Any:
            return pymysql.connect(host="127.0.0.1", port=port, user="admin", password=password)

        with _running(command, options, connect, signal.SIGKILL):
            yield f"mysql://admin:{password}@127.0.0.1:{port}/shop"
