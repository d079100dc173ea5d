import json
import subprocess

import pytest

import tokenwindow as tw
from tokenwindow_conformance.ports.php import PHP_PORT, find_php

OPEN_IN_PHP = """
require $argv[1];
try {
    $file = new TokenWindow\\TokenFile($argv[2], json_decode($argv[3]));
    echo json_encode($file->slice(0, count($file)));
} catch (TokenWindow\\Exception\\InvalidTokenFile $error) {
    echo json_encode($error->getMessage());
}
"""


def in_python(path, width=None):
    try:
        return tw.TokenFile(path, width)[:].tolist()
    except tw.InvalidTokenFile as error:
        return str(error)


def in_php(path, width=None):
    command = [find_php(), "-r", OPEN_IN_PHP, PHP_PORT / "autoload.php", path, json.dumps(width)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@pytest.fixture(params=[in_python, in_php], ids=["python", "php"])
def open_token_file(request):
    """Gives a token file's IDs, or the message with which it is refused."""
    return request.param
