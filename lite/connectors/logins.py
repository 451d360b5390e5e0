"""Checks that a connection says how it logs in, so that no library goes looking for other credentials."""

from collections.abc import Sequence

from lite.errors import SettingsError


def check_login(settings: object, *logins: Sequence[str]) -> None:
    """Each login names the settings that it needs. Exactly one must be given, in full."""
    begun = [names for names in logins if any(getattr(settings, name) for name in names)]
    if len(begun) != 1:
        choices = "; ".join(" and ".join(names) for names in logins)
        raise SettingsError(f"It needs {'only ' * bool(begun)}one of these to log in: {choices}.")
    if empty := [name for name in begun[0] if not getattr(settings, name)]:
        raise SettingsError(f"It needs {' and '.join(empty)} too.")
