"""`tokenwindow fetch`: the only code that downloads data."""

from collections.abc import Callable, Iterable

import pooch

from tokenwindow_reference.tables import cache_folder, locate

from .errors import CannotRun
from .sources import Download

TIMEOUT_SECONDS = 20


def fetch(downloads: Iterable[Download], say: Callable[[str], None]) -> bool:
    """Whether every file is now here. pooch verifies a download before it moves it into place."""
    pooch.get_logger().setLevel("ERROR")
    complete = True
    for download in downloads:
        try:
            say(f"have {download.find()}")
            continue
        except CannotRun:
            if locate(download.file).parent != cache_folder():
                raise  # the user's own copy is damaged, and is not ours to replace
        try:
            downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
            path = pooch.retrieve(
                download.url, download.sha256, download.file, cache_folder(), downloader=downloader
            )
            say(f"fetched {path}")
        except (OSError, ValueError) as error:
            cause = "wrong SHA-256" if type(error) is ValueError else type(error).__name__
            say(f"could not fetch {download.url} ({cause}); you can save it in {cache_folder()}")
            complete = False
    return complete
