"""Starts the servers that hold files and messages, on loopback, with made-up logins."""

import base64
import hmac
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from types import SimpleNamespace

import bcrypt
import pytest
import requests

from tools.servers import free_port

_MOCK_CLUSTER = """
import sys
from confluent_kafka import Producer
producer = Producer({"test.mock.num.brokers": 1, "log_level": 0})
(broker,) = producer.list_topics(timeout=60).brokers.values()
print(f"{broker.host}:{broker.port}", flush=True)
sys.stdin.read()
"""


@contextmanager
def listening(command, port, **options):
    """Runs a server until the block ends, which starts once its port is open."""
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(command, stdout=log, stderr=log, **options) as server:
        try:
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert server.poll() is None, log.seek(0) or log.read()
                time.sleep(0.02)
            yield
        finally:
            server.kill()


@contextmanager
def moto():
    port = free_port()
    with listening([sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)], port):
        yield port


@contextmanager
def azurite(account, key):
    """Yields the endpoint of an account that has one container, `files`."""
    program = shutil.which("azurite-blob") or pytest.skip("Azure's emulator is not on PATH: npm install -g azurite")
    port, accounts = free_port(), {"AZURITE_ACCOUNTS": f"{account}:{key}"}
    flags = ["--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent"]
    with listening([program, "--blobHost=127.0.0.1", f"--blobPort={port}", *flags], port, env=os.environ | accounts):
        endpoint = f"http://127.0.0.1:{port}/{account}"
        # obstore cannot make a container, so this request has an account's shared access signature.
        grant = {
            "sp": "c",
            "ss": "b",
            "srt": "c",
            "st": "",
            "se": "2999-01-01",
            "sip": "",
            "spr": "",
            "sv": "2019-12-12",
        }
        signature = hmac.digest(base64.b64decode(key), "\n".join([account, *grant.values(), ""]).encode(), "sha256")
        query = {name: value for name, value in grant.items() if value} | {"sig": base64.b64encode(signature)}
        requests.put(f"{endpoint}/files", params=query | {"restype": "container"}).raise_for_status()
        yield endpoint


@contextmanager
def kafka_mock_cluster():
    """librdkafka's own mock, in a process that a test can stop. It makes a topic of four partitions on first use."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _MOCK_CLUSTER], **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield SimpleNamespace(address=address, process=process)
        finally:
            process.kill()


def new_key(path, kind="ed25519", passphrase=""):
    """Returns the public key."""
    options = ["-b", "2048"] * (kind == "rsa")
    subprocess.run(["ssh-keygen", "-q", "-t", kind, *options, "-a", "1", "-N", passphrase, "-f", path], check=True)
    return Path(f"{path}.pub").read_text()


@contextmanager
def openssh():
    """It has one user, `supplier`, whom nss_wrapper makes up, so the machine's own users are left alone."""
    sshd = shutil.which("sshd", path="/usr/sbin")
    wrapper = next(Path("/usr/lib").glob("*/libnss_wrapper.so"), None)
    if not sshd or not wrapper:
        pytest.skip("This needs Debian's openssh-server and libnss-wrapper.")
    user_id = os.getuid() or 65534  # Root could read any file, so its server logs in as nobody.
    if os.getuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # sshd does not start without it.
    with tempfile.TemporaryDirectory() as name:
        folder, port, password = Path(name).resolve(), free_port(), f"p@ss/{token_hex(12)}"
        folder.chmod(0o755)
        (home := folder / "home").mkdir()
        hashed = bcrypt.hashpw(password.encode(), bcrypt.gensalt(4)).decode()
        (folder / "passwd").write_text(
            f"supplier:{hashed}:{user_id}:{os.getgid() or user_id}::{home}:/bin/sh\nsshd:*:65533:65533::/:/bin/false\n"
        )
        (folder / "group").write_text(f"supplier:x:{os.getgid() or user_id}:\n")
        (folder / "authorized_keys").touch()
        host_keys = [new_key(folder / f"host_{kind}", kind) for kind in ("ed25519", "ecdsa")]
        (folder / "config").write_text(f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {folder}/host_ed25519
            HostKey {folder}/host_ecdsa
            AuthorizedKeysFile {folder}/authorized_keys
            PidFile none
            StrictModes no
            KbdInteractiveAuthentication no
            DisableForwarding yes
            Subsystem sftp internal-sftp
            ForceCommand internal-sftp -R
        """)
        users = {f"NSS_WRAPPER_{name.upper()}": str(folder / name) for name in ("passwd", "group")}
        with listening([sshd, "-D", "-e", "-f", folder / "config"], port, env={"LD_PRELOAD": str(wrapper), **users}):
            yield SimpleNamespace(folder=folder, home=home, port=port, password=password, host_keys=host_keys)
