"""Reading a file of entries, and noting the keys that no field uses."""

from collections.abc import Sequence

from tokenwindow import InvalidArgument
from tokenwindow.entries import FIELDS, parse_entries, raw_entries

from ..errors import CannotRun


def load_entries(
    text: str, name: str, options: Sequence[str]
) -> tuple[list[dict[str, str]], list[str]]:
    """The entries, and the ignored keys. Each option is FIELD=KEY."""
    keys = dict(map(_field_and_key, options))
    values = [value for _, value in raw_entries(text, name)]
    present = list(dict.fromkeys(k for value in values if isinstance(value, dict) for k in value))
    used = [keys.get(field, field) for field in FIELDS]
    ignored = [key for key in present if key not in used]
    # Without this, a misspelt key for the optional input would drop its text in silence.
    for key in keys.values():
        if present and key not in present:
            raise CannotRun(f'no entry of {name} has the key "{key}"; it has {listed(present)}')
    try:  # the explanation itself lists the keys that are left out
        return parse_entries(text, name, keys, check_keys=False), ignored
    except InvalidArgument as error:
        if not ignored:
            raise
        advice = f"to use {listed(ignored)}, name a field for each, as in --key output=response"
        raise CannotRun(f"{error}; {advice}") from None


def listed(keys: list[str]) -> str:
    return ", ".join(f'"{key[:40]}"' for key in keys[:10]) + ", …" * (len(keys) > 10)


def _field_and_key(option: str) -> tuple[str, str]:
    field, equals, key = option.partition("=")
    if field not in FIELDS or not equals:
        raise CannotRun(f"--key takes FIELD=KEY, where FIELD is one of {', '.join(FIELDS)}")
    return field, key
