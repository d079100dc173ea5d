"""Reading: a file's bytes become text (R1 to R4)."""

from pathlib import Path

from .errors import InvalidUtf8

BYTE_ORDER_MARK = "\ufeff"


def read_text(path: str | Path) -> str:
    r"""The same text, whichever system saved the file.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     saved = Path(folder, "notepad.txt")
    ...     _ = saved.write_bytes(b"\xef\xbb\xbfone\r\ntwo")
    ...     read_text(saved)
    'one\ntwo'
    """
    data = Path(path).read_bytes()
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        raise InvalidUtf8(f"{path} is not UTF-8 at byte {error.start}; save it as UTF-8") from None
    text = text.removeprefix(BYTE_ORDER_MARK)
    return text.replace("\r\n", "\n").replace("\r", "\n")
