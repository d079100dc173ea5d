"""The README's report is what its command prints."""

import os
import re
import shutil
import sys
from pathlib import Path


def test_the_readme_shows_a_real_audit(cli, root, tmp_path):
    shutil.copytree(root / "docs/examples", tmp_path / "docs/examples")
    readme = (root / "README.md").read_text(encoding="utf-8")
    [(command, shown)] = re.findall(r"```console\n\$ tokenwindow (.*?)\n(.*?)```", readme, re.S)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = cli(*command.split(), PATH=path)
    assert (done.returncode, done.stdout.decode()[: len(shown)]) == (1, shown)
