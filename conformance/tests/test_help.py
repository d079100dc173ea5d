"""`--help` groups the commands by use, and each command's help opens with an example."""

import pytest
from click.testing import CliRunner

from tokenwindow_conformance.cli import GROUPS, commands


def help_of(*command):
    return CliRunner().invoke(commands, [*command, "--help"]).output


def test_each_command_is_listed_under_its_use():
    sections = dict(part.split(":\n", 1) for part in help_of().split("\n\n") if ":\n" in part)
    for use, names in GROUPS.items():
        assert all(f"  {name}  " in sections[use] for name in names)


@pytest.mark.parametrize("name", [name for names in GROUPS.values() for name in names])
def test_an_example_follows_the_summary(name):
    _usage, _summary, example, *_ = help_of(name).split("\n\n")
    assert example.strip().startswith(f"tokenwindow {name}")
