"""The ways in which users install the project, each tried outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from tokenwindow_conformance.ports.php import find_php


@pytest.fixture(scope="module")
def clone(root, tmp_path_factory):
    """The committed files, as Git for Windows would check them out."""
    folder = tmp_path_factory.mktemp("clone")
    subprocess.run(["git", "clone", "-q", "-c", "core.autocrlf=true", root, folder], check=True)
    subprocess.run(["git", "checkout", "-q", "-B", "main"], cwd=folder, check=True)
    return folder


def test_pip_installs_a_downloaded_archive(clone, tmp_path):
    """By way of a source distribution and a wheel, so that neither may lack a file."""
    subprocess.run(["git", "archive", "-o", tmp_path / "a.zip", "HEAD"], cwd=clone, check=True)
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "unpacked")
    subprocess.run([sys.executable, "-m", "build", "-o", ".", "unpacked"], cwd=tmp_path, check=True)
    [wheel] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "venv", with_pip=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "-q", wheel], check=True)

    def run(*arguments):
        command = [tmp_path / "venv/bin/tokenwindow", *arguments]
        environment = os.environ | {"PYTHONPATH": ""}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    checked = run("check")
    assert checked.returncode == 0
    assert "python: conforms" in checked.stdout and "php: conforms" in checked.stdout
    batch = {"input_ids": [[5, 6, 7, 8]], "targets": [[5, 6, 7, 8]]}
    (tmp_path / "run.jsonl").write_text(json.dumps(batch))
    assert "FAULT shift" in run("audit", "run.jsonl", "--html", "audit.html").stdout
    assert "is wrong" in run("check", f"{clone}/docs/examples/my_dataset.py:MyDataset").stdout
    assert run("explain", "the-verdict", "--html", "page.html").returncode == 0
    assert "needs --out or --check" in run("emit").stderr
    assert run("emit", "--check").returncode == 0


@pytest.mark.parametrize("way", ["path", "vcs", "archive"])
def test_composer(clone, tmp_path, way):
    repository = {"type": way, "url": str(clone)}
    if way == "archive":  # what a code host serves to Composer
        subprocess.run(["git", "archive", "-o", tmp_path / "a.tar", "HEAD"], cwd=clone, check=True)
        package = json.loads((clone / "composer.json").read_bytes())
        package |= {"version": "dev-main", "dist": {"type": "tar", "url": str(tmp_path / "a.tar")}}
        repository = {"type": "package", "package": package}
    project = {
        "repositories": [repository, {"packagist.org": False}],
        "require": {"tokenwindow/tokenwindow": "dev-main"},
    }
    (tmp_path / "composer.json").write_text(json.dumps(project))
    subprocess.run(["composer", "install", "--no-interaction"], cwd=tmp_path, check=True)
    readme = (clone / "README.md").read_text(encoding="utf-8")
    example, rest = readme.split("```php\n")[1].split("```", 1)
    (tmp_path / "example.php").write_text(example.replace("../../php_port/", "vendor/"))
    (tmp_path / "ferry.txt").write_bytes((clone / "docs/examples/ferry.txt").read_bytes())

    printed = subprocess.check_output([find_php(), "example.php"], cwd=tmp_path, text=True)
    assert f"```text\n{printed}```".replace(", ", ",") in rest.replace(", ", ",")
    pack = [find_php(), "vendor/bin/tokenwindow-pack", "ferry.txt", "-o", "ferry.bin"]
    assert subprocess.run(pack, cwd=tmp_path).returncode == 0
