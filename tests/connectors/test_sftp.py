"""SFTP read against OpenSSH, with every setting of the step."""

import gzip
import os
import random
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

import lite
from lite.errors import BackendError, FileError, MissingFileError, SettingsError, TimedOutError
from tests.connectors.file_servers import new_key
from tests.connectors.relay import relay_to
from tests.connectors.steps import act, check_saves_nothing, rows_of
from tools.servers import free_port

NEW_YEAR = 1767225600


@pytest.fixture
def root(sshd):
    """A new folder in the user's home, beside a file that is outside it."""
    (place := Path(tempfile.mkdtemp(dir=sshd.home))).chmod(0o755)
    (place / "private.csv").write_text("n\n99\n")
    (place / "outbox").mkdir()
    return place / "outbox"


@pytest.fixture
def log_in(connect, sshd, root):
    def log_in(port=sshd.port, path=root, **settings):
        given = {"password": sshd.password, "host_key": sshd.host_keys[0]} | settings
        given = {name: value for name, value in given.items() if value is not None}
        connect(supplier={"url": f"sftp://supplier@127.0.0.1:{port}{path}", **given})

    return log_in


def put(root, files):
    for age, (name, content) in enumerate(files.items()):
        (path := root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (NEW_YEAR + age, NEW_YEAR + age))


def numbers(**settings):
    return [row["n"] for row in rows_of("sftp_reader", settings)]


def test_folders_patterns_and_the_choice_of_files(log_in, root):
    put(root, {"b.csv": "n\n2\n", "old/ø 1.csv": "n\n3\n", "data_4.json": '[{"n": 4}]', "a.csv": "n\n1\n"})
    log_in()
    assert rows_of("sftp_reader", {"connection": "supplier", "path": str(root), "pattern": "b*.csv"}) == [{
        "n": 2, "_source_file": f"{root}/b.csv", "_source_name": "b.csv", "_source_size": 4,
        "_source_modified": datetime(2026, 1, 1, tzinfo=UTC), "_source_permissions": "-rw-r--r--",
    }]  # fmt: skip
    assert numbers() == [1]
    assert numbers(pick="all") == [1, 2, 4]
    assert numbers(pick="latest", pattern="[b-d]*") == [4]
    assert numbers(pick="all", pattern="*.csv", recursive=True) == [1, 2, 3]
    assert numbers(path="old") == numbers(path="old/ø 1.csv") == numbers(path=f"{root}/*/*.csv") == [3]
    assert [row["n"] for row in rows_of("sftp_reader", {"path": "${d}", "pattern": "${p}*"}, d="old", p="ø")] == [3]
    for column in ("file_path", "path", "file"):
        assert lite.read_sftp(lite.from_dict({column: ["b.csv", f"{root}/a.csv"]})).select("n").rows() == [(2,), (1,)]
    with pytest.raises(MissingFileError):
        numbers(path="absent/a.csv")
    assert [choice.label for choice in act("sftp_reader", {}, "browse").choices] == [
        "old/",
        "a.csv",
        "b.csv",
        "data_4.json",
    ]
    assert "old exists" in act("sftp_reader", {"path": "old"}, "validate").text
    log_in(path=f"/~/{root.parent.name}/outbox")
    assert numbers(path="old") == [3]
    log_in(path="")
    assert numbers(path=f"{root.parent.name}/outbox/old") == [3]


def test_every_format_is_detected_or_chosen(log_in, root):
    texts = {
        "csv": "n,m\n1,x\n", "tsv": "n\tm\n1\tx\n", "json": '{"n": 1, "m": "x"}', "jsonl": '{"n": 1, "m": "x"}\n',
        "xml": "<rows><row><n>1</n><m>x</m></row></rows>", "yaml": "- n: 1\n  m: x\n",
    }  # fmt: skip
    put(root, {f"a.{kind}": text for kind, text in texts.items()})
    put(
        root, {f"b.{kind}.{end}": gzip.compress(texts[kind].encode()) for kind, end in [("csv", "gz"), ("tsv", "gzip")]}
    )
    put(root, {"other/export.dat": texts["yaml"]})
    log_in()
    assert lite.read_sftp("").select("n", "m").rows() == [(1, "x")] * 8
    assert numbers(path="other/export.dat", format="yaml") == [1]


def test_a_file_that_cannot_be_read_fails_or_is_skipped_or_collected(log_in, root):
    put(root, {"1.csv": "n\n1\n", "2.csv": "n\n2\n", "3.json": '[{"n": 3'})
    (root / "2.csv").chmod(0)
    os.mkfifo(root / "4.csv")
    log_in()
    with pytest.raises(FileError, match="denies the permission to read 2.csv"):
        numbers(pick="all")
    assert numbers(pick="all", bad_files="skip") == [1]
    outputs = lite.read_sftp_outputs(pick="all", bad_files="collect")
    assert outputs.rejects.select("file").rows() == [("2.csv",), ("3.json",), ("4.csv",)]
    assert (outputs.rows.height, outputs.files.height) == (1, 4)


def test_paths_and_links_stay_under_the_root(log_in, root):
    put(root, {"in/1.csv": "n\n1\n", "../outbox-2/2.csv": "n\n99\n"})
    for link, target in {"up": "..", "out.csv": "../private.csv", "current": "in", "in/loop": "."}.items():
        (root / link).symlink_to(target)
    log_in()
    for path in ("..", "../private.csv", "../absent", f"{root}-2/2.csv", "up/private.csv", "out.csv", "in/../../*"):
        with pytest.raises(BackendError, match="leads outside"):
            numbers(path=path)
    with pytest.raises(FileError, match="out.csv leads outside"):
        numbers(pick="all", recursive=True)
    assert numbers(pick="all", recursive=True, bad_files="skip") == numbers(path="current") == [1]


def test_the_host_key_must_be_known(log_in, root, sshd, tmp_path):
    put(root, {"a.csv": "n\n1\n"})
    listed = subprocess.check_output(["ssh-keygen", "-l", "-f", sshd.folder / "host_ed25519.pub"], text=True)
    fingerprint, other = listed.split()[1], new_key(tmp_path / "other")
    known, name = tmp_path / "known_hosts", f"[127.0.0.1]:{sshd.port}"
    by_file = {"host_key": None, "known_hosts": str(known)}
    for lines, settings, message in [
        ("", by_file, f'is not in .* add host_key = "{fingerprint.replace("+", "[+]")}"'),
        (f"{name} {other}", by_file, "another host key"),
        (f"{name} {sshd.host_keys[0]}@revoked * {sshd.host_keys[0]}", by_file, "is not in"),
        (f"{name} {sshd.host_keys[0]}", by_file | {"host_key": other}, "another host key"),
        ("", {"host_key": "SHA256:" + "A" * 43}, "another host key"),
    ]:
        known.write_text(lines)
        log_in(**settings)
        with pytest.raises(BackendError, match=message):
            numbers()
    known.write_text(f"@cert-authority *.example {other}{name} {sshd.host_keys[1]}")
    subprocess.run(["ssh-keygen", "-q", "-H", "-f", known], capture_output=True, check=True)
    for settings in (by_file, {"host_key": fingerprint}):
        log_in(**settings)
        assert numbers() == [1]


def test_logins_by_password_and_by_key(log_in, connect, root, sshd, tmp_path, monkeypatch, capfd):
    put(root, {"a.csv": "n\n1\n"})
    monkeypatch.setenv("PASSWORD", sshd.password)
    connect(s={"url": f"sftp://supplier:${{PASSWORD}}@127.0.0.1:{sshd.port}{root}", "host_key": sshd.host_keys[0]})
    assert numbers() == [1]
    keys = [new_key(tmp_path / "rsa", "rsa"), new_key(tmp_path / "ecdsa", "ecdsa")]
    (sshd.folder / "authorized_keys").write_text("".join([*keys, new_key(tmp_path / "locked", passphrase="sesame")]))
    locked = {"private_key_file": str(tmp_path / "locked"), "passphrase": "sesame"}
    for key in (locked, {"private_key_file": str(tmp_path / "ecdsa")}, {"private_key": (tmp_path / "rsa").read_text()}):
        log_in(password=None, **key)
        assert numbers() == [1]
    new_key(tmp_path / "stranger")
    for settings, message in [
        ({"password": "wrong-password"}, 'refused the login of "supplier"'),
        ({"password": None, "private_key_file": str(tmp_path / "stranger")}, "refused the login"),
        (locked | {"passphrase": "wrong-password"}, "private key cannot be read"),
        ({"port": free_port()}, "cannot be reached"),
        ({"path": "/no/such/folder"}, "has no folder"),
    ]:
        log_in(**settings)
        assert "wrong-password" not in check_saves_nothing("sftp_reader", {}, BackendError, message)
    assert capfd.readouterr() == ("", "")
    with pytest.raises(SettingsError, match="needs a password"):
        log_in(password=None)


def test_a_large_file_arrives_whole_or_not_at_all(log_in, root, sshd):
    text = random.Random(1).randbytes(4_500_000).hex()
    put(root, {"a.csv": "n\n" + "".join(f"x{text[at : at + 1000]}\n" for at in range(0, len(text), 1000))})
    with relay_to(sshd.port) as relay:
        log_in(relay.port)
        assert "".join(line[1:] for line in numbers()) == text
        relay.fail_after(1_000_000)
        check_saves_nothing("sftp_reader", {}, FileError, "connection was lost while a.csv")
        relay.fail_after(1_000_000, stalls=True)
        check_saves_nothing("sftp_reader", {"timeout": 0.5}, TimedOutError, "0.5 seconds")

        def grow():
            with (root / "a.csv").open("a") as file:
                file.write("x\n")

        relay.fails = grow
        check_saves_nothing("sftp_reader", {}, FileError, "changed while it was being read")
