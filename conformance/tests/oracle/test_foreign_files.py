"""IDs that other libraries saved in their own formats are refused by name, in both libraries."""

import subprocess

import pyarrow
import pyarrow.feather
import pyarrow.parquet
import pytest
import safetensors.torch
import torch

import tokenwindow as tw
from tokenwindow_conformance.ports.php import PHP_PORT, find_php

IDS = torch.arange(100, 200)
TABLE = pyarrow.table({"input_ids": IDS.numpy()})


def arrow_stream(path):
    """As Hugging Face's datasets saves a table."""
    with pyarrow.ipc.new_stream(path, TABLE.schema) as writer:
        writer.write_table(TABLE)


def zstd(path):
    with pyarrow.CompressedOutputStream(path, "zstd") as file:
        file.write(IDS.numpy().tobytes())


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("safetensors", lambda path: safetensors.torch.save_file({"ids": IDS}, path)),
        ("torch.save", lambda path: torch.save(IDS, path)),
        ("torch.save", lambda path: torch.save(IDS, path, _use_new_zipfile_serialization=False)),
        ("Arrow", lambda path: pyarrow.feather.write_feather(TABLE, path)),
        ("Arrow", arrow_stream),
        ("Parquet", lambda path: pyarrow.parquet.write_table(TABLE, path)),
        ("zstd", zstd),
    ],
)
def test_it_is_refused_by_name(tmp_path, name, save):
    save(path := str(tmp_path / "t.bin"))
    with pytest.raises(tw.InvalidTokenFile, match=f"t.bin is .*{name}") as refusal:
        tw.TokenFile(path)
    code = r"""require $argv[1]; try { new TokenWindow\TokenFile($argv[2]); }
        catch (Exception $e) { echo $e->getMessage(); }"""
    command = [find_php(), "-r", code, PHP_PORT / "autoload.php", path]
    assert subprocess.check_output(command, text=True) == str(refusal.value)
