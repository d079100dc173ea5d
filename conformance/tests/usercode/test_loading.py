"""The code that is judged is the code that would run, whatever top-level statements are skipped."""
# ruff: noqa: E501 (the code under test is in strings, which are not wrapped)

import json
from pathlib import Path

import pytest

from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.ports.port import Port

PYTHON = "def f(tokens, T): return [(tokens[i:][:T], tokens[i + {0}:][:T]) for i in range(len(tokens) - T)]\n"
PHP = "function f($tokens, $T) {{ global $shift, $cfg; for ($i = 0; $i + $T < count($tokens); $i++) yield [array_slice($tokens, $i, $T), array_slice($tokens, $i + {0}, $T)]; }}\n"
JAVASCRIPT = "function* f(tokens, T) {{ for (let i = 0; i + T < tokens.length; i++) yield [tokens.slice(i, i + T), tokens.slice(i + {0}, i + {0} + T)] }}\n"
# Each is the shift as the function reads it, and statements that end by setting it from OLD to NEW.
SETTING = {
    "py": [
        ("S", "S = OLD\ndef configure():\n global S\n S = NEW\nconfigure()"),
        ("S", "def configure(n):\n global S\n S = n\ndef setup(): configure(NEW)\nx = setup()"),
        ("S", "def configure():\n global S\n S = OLD\nconfigure()\nS = NEW"),
        ("C['s']", "C = {'s': OLD}\ndef put(other, d): d['s'] = NEW\nput(None, d=C)"),
        ("C['s']", "C = {'s': OLD}\nsame = C\nsame.update(s=NEW)"),
        ("cfg['s']", "cfg = {'s': OLD}\ncfg['s'] = NEW"),
        ("K.s", "class K:\n s = OLD\n @classmethod\n def put(cls): cls.s = NEW\nK.put()"),
        ("R[-1]()", "R = [lambda: OLD]\ndef keep(g): R.append(g)\n@keep\ndef g(): return NEW"),
        ("S", "S = OLD\nglobals().update(S=NEW)"),
        ("S", "S = OLD\nexec('S = NEW')"),
        ("int(os.environ['TW_SHIFT'])", "import os\nos.environ['TW_SHIFT'] = 'NEW'"),
        ("tools.read()", "import tools\ntools.S = NEW"),
        ("read()", "from tools import read, configure\nconfigure(NEW)"),
        ("read()", "from tools import read\nimport patches"),
        ("S", "import tools\ntools.configure(NEW)\nfrom tools import S\ntools.configure(OLD)"),
    ],
    "php": [
        ("Cfg::$shift", "class Cfg { static $shift = OLD; } Cfg::$shift = NEW;"),
        ("Cfg::$s", "class Cfg { static $s = OLD; static function put() { self::$s = NEW; } } Cfg::put();"),
        ("$shift", "$shift = OLD; function setUp() { global $shift; $shift = NEW; } setUp();"),
        ("$cfg['s']", "$cfg = ['s' => OLD]; function put(&$c) { $c['s'] = NEW; } put($cfg);"),
        ("S", "if (true) { define('S', NEW); }"),
    ],
    "mjs": [
        ("shift", "let shift = OLD; shift = NEW;"),
        ("ONE", "let ONE\nONE = NEW"),
        ("shift", "let shift = OLD; const put = (n) => { shift = n }; [NEW].forEach(put)"),
        ("c.s", "const c = { s: OLD }; Object.assign(c, { s: NEW })"),
        ("K.s", "class K { static s = OLD; static put() { this.s = NEW } }; (() => K.put())()"),
        ("read()", "import { read } from './tools.mjs'; import * as t from './tools.mjs'; t.put(NEW)"),
    ],
}  # fmt: skip
BESIDE = {
    "tools.py": "S = OLD\ndef read(): return S\ndef configure(n):\n global S\n S = n\ntrain()",
    "patches.py": "import tools\ntools.S = NEW",
    "tools.mjs": "let s = OLD; export const read = () => s; export function put(n) { s = n }; train()",
}


def shift_of(served):
    rows = served.ask()
    return rows["targets"][0][0] - rows["inputs"][0][0]


@pytest.mark.parametrize("new", [0, 1])
@pytest.mark.parametrize(
    ("suffix", "shift", "statements"), [(s, *case) for s in SETTING for case in SETTING[s]]
)
def test_a_statement_that_changes_the_code_is_run(
    serve, monkeypatch, suffix, shift, statements, new
):
    monkeypatch.setenv("TW_SHIFT", "2")
    function = {"py": PYTHON, "php": f"<?php {PHP}", "mjs": JAVASCRIPT}[suffix].format(shift)
    for name, code in (BESIDE | {f"a.{suffix}": f"{function}{statements}\ntrain();"}).items():
        Path(name).write_text(code.replace("OLD", str(1 - new)).replace("NEW", str(new)))
    assert shift_of(serve(f"a.{suffix}:f", Path(f"a.{suffix}").read_text())) == new


def test_one_that_cannot_run_is_named(serve):
    code = "S = 1\ndef main():\n global S\n S = int(open('absent').read())\nmain()\n"
    served = serve("a.py:f", code + PYTHON.format("S"))
    assert not served.service
    assert "`main()` (a.py, line 5) may change S, and running it failed" in served.said


@pytest.mark.parametrize(
    ("cells", "shift"),
    [
        ([PYTHON.format(0), "%%writefile copy.py\n" + PYTHON.format(1)], 0),
        ([PYTHON.format(0), "%%script false --no-raise-error\n" + PYTHON.format(1)], 0),
        ([PYTHON.format(0), "%%capture\n" + PYTHON.format(1)], 1),
        (["X = 0", "%time X = 1", PYTHON.format("X")], 1),
        (["!pip install \\\n    torch\nX = 1", PYTHON.format("X")], 1),
        (["X = 0", "%run settings.py", PYTHON.format("X")], 1),
        (["%%writefile settings.py\nX = 0", "from settings import X", PYTHON.format("X")], 0),
    ],
)
def test_a_notebook_runs_as_in_jupyter(serve, cells, shift):
    Path("settings.py").write_text("X = 1")
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    assert shift_of(serve("a.ipynb:f", json.dumps(notebook))) == shift


RIGHT_PHP, WRONG_PHP = PHP.format(1), PHP.format(0)
COMPOSER = "<?php foreach (require __DIR__ . '/composer/autoload_files.php' as $k => $f) if (empty($GLOBALS['__composer_autoload_files'][$k])) require $f;"


@pytest.mark.parametrize(
    ("target", "files"),
    [
        ("a.php:f", {"a.php": f"<?php {RIGHT_PHP}", "vendor/autoload.php": COMPOSER,
                     "vendor/composer/autoload_files.php": "<?php return ['k' => __DIR__ . '/../../a.php'];"}),
        ("a.php:f", {"a.php": f"<?php namespace A; const S = 1; namespace B; {PHP.format(chr(92) + 'A' + chr(92) + 'S')}"}),
        ("a.php:A\\f", {"a.php": f"<?php namespace A {{ {RIGHT_PHP} }} namespace B {{ {WRONG_PHP} }}"}),
        ("src/a.php:f", {"src/a.php": f"<?php require dirname(__DIR__) . '/lib/s.php'; {PHP.format('S')}",
                         "lib/s.php": "<?php const S = 1; die('a demo');"}),
        ("a.php:f", {"a.php": f"<?php use App\\Data\\Cfg; {PHP.format('Cfg::S')}",
                     "src/Data/Cfg.php": "<?php namespace App\\Data; class Cfg { const S = 1; }"}),
        ("a.js:f", {"a.js": f"exports.f = {JAVASCRIPT.format(1)}; train()"}),
        ("a.cjs:f", {"a.cjs": f"const t = require('./t'); module.exports = {{ f: {JAVASCRIPT.format('t.s')} }}",
                     "t.js": "exports.s = 1; train()"}),
        ("a.js:f", {"a.js": f"const {{ s }} = require('./t.json'); {JAVASCRIPT.format('s')}", "t.json": '{"s": 1}'}),
    ],
    ids=["autoload.files", "two namespaces", "one name twice", "dirname", "PSR-4", "exports.f", "require", "JSON"],
)  # fmt: skip
def test_projects_load_as_they_are_laid_out(serve, target, files):
    for name, code in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(code)
    assert shift_of(serve(target, files[target.partition(":")[0]])) == 1


@pytest.mark.parametrize(
    ("target", "advice"),
    [("main.go:encode", "write an adapter"), ("t.ts:f", "npx tsc"), (".", "is a folder")],
)
def test_what_is_no_port_gets_advice(tmp_path, monkeypatch, target, advice):
    monkeypatch.chdir(tmp_path)
    Path(target.partition(":")[0]).touch()
    with pytest.raises(CannotRun, match=advice):
        Port.parse(target)
