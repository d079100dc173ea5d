"""Programs keep working: the released adapters, and the names that the released docs show."""

import json
import re
import subprocess
import sys

import pytest

from tokenwindow_conformance.ports.php import PHP_PORT, find_php

# Each prints, for every public name, its parameters and whether each is required.
PYTHON_NAMES = """
import inspect, json, tokenwindow
found = {}
for name in tokenwindow.__all__:
    thing, found[name] = getattr(tokenwindow, name), []
    if inspect.isclass(thing) and issubclass(thing, Exception):
        continue
    members = inspect.getmembers(thing, inspect.isroutine) if inspect.isclass(thing) else []
    for label, member in [(name, thing), *((f"{name}.{key}", value) for key, value in members)]:
        if "tokenwindow" in str(getattr(member, "__module__", "")) and "._" not in label:
            found[label] = [
                [p.name, p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD]
                for p in inspect.signature(member).parameters.values()
            ]
print(json.dumps(found))
"""
PHP_NAMES = r"""
require "$argv[1]/autoload.php";
foreach (glob("$argv[1]/src/[A-Z]*.php") as $file) {
    $name = basename($file, '.php');
    foreach ((new ReflectionClass("TokenWindow\\$name"))->getMethods(1) as $method) {
        $found[$method->isConstructor() ? $name : "$name.$method->name"]
            = array_map(fn ($p) => [$p->name, !$p->isOptional()], $method->getParameters());
    }
}
echo json_encode($found);
"""


@pytest.mark.parametrize("port", ["python", "php"])
def test_a_released_adapter_still_conforms(cli, released, third_party, port):
    third_party("o200k_base")
    serve = "from tokenwindow_conformance.ports.python_adapter import *; serve_library('python')"
    adapter = {
        "python": [*released.python, "-c", serve],
        "php": [find_php(), released.folder / "php_port/bin/adapter.php"],
    }[port]
    done = cli("check", "--strict", "--timeout", 120, "--", *adapter)
    assert (done.returncode, f"{port}: conforms" in done.text) == (0, True), done.text


@pytest.mark.parametrize("language", ["python", "php"])
def test_documented_names_keep_their_parameters(released, language):
    listings = {
        "python": [[*python, "-c", PYTHON_NAMES] for python in (released.python, [sys.executable])],
        "php": [
            [find_php(), "-r", PHP_NAMES, port] for port in (released.folder / "php_port", PHP_PORT)
        ],
    }[language]
    old, new = (json.loads(subprocess.check_output(command)) for command in listings)
    words = set(re.findall(r"\w+", "".join(released.pages().values())))
    documented = {name: old[name] for name in old if words.issuperset(name.split("."))}
    assert len(documented) > 40
    for name, parameters in documented.items():
        kept, added = new[name][: len(parameters)], new[name][len(parameters) :]
        assert [each for each, _ in kept] == [each for each, _ in parameters], name
        required = {each for each, is_required in [*kept, *added] if is_required}
        assert required <= {each for each, is_required in parameters if is_required}, name


def test_commands_keep_their_flags(released, tmp_path):
    listing = """
import click, json
from tokenwindow_conformance.cli import commands
context = click.Context(commands)
found = {name: commands.get_command(context, name) for name in commands.list_commands(context)}
flags = lambda command: [flag for p in command.params for flag in p.opts if flag[0] == "-"]
print(json.dumps({name: flags(command) for name, command in found.items()}))
"""
    old, new = (
        json.loads(subprocess.check_output([*python, "-c", listing], cwd=tmp_path))
        for python in (released.python, [sys.executable])
    )
    assert len(old) > 10
    for command, flags in old.items():
        assert set(flags) <= set(new[command]), command
