"""Resuming over a real DataLoader, whose workers run ahead of the training loop."""

import io
import re

import numpy as np
import pytest
import torch

import tokenwindow as tw
from tokenwindow.torch import ResumableLoader

pytestmark = pytest.mark.filterwarnings("ignore:This DataLoader will create")


def listed(batches):
    return [inputs.tolist() for inputs, _ in batches]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"num_workers": 2, "persistent_workers": True},
        {"num_workers": 1, "multiprocessing_context": "spawn"},
    ],
    ids=["no workers", "forked", "spawned"],
)
def test_a_checkpoint_in_the_middle_of_a_pass(tmp_path, options):
    np.save(tmp_path / "t.npy", np.arange(200, dtype=np.uint16))
    windows = tw.Windows(tw.split(tw.TokenFile(tmp_path / "t.npy"), [0.1, 0.9])[1], 4, 4)
    loader = ResumableLoader(windows, 4, shuffle=True, **options)
    plain = tw.Loader(windows, 4, shuffle=True, seed=loader.seed)
    loader.set_epoch(1)
    plain.set_epoch(1)
    random_state, checkpoint = torch.get_rng_state(), io.BytesIO()

    batches = iter(loader)
    before = listed(next(batches) for _ in range(3))
    torch.save({"loader": loader.state_dict()}, checkpoint)
    resumed = ResumableLoader(windows, 4, shuffle=True, **options)
    resumed.load_state_dict(torch.load(io.BytesIO(checkpoint.getvalue()))["loader"])

    assert before + listed(resumed) == listed(plain)
    assert (resumed.state_dict()["epoch"], resumed.state_dict()["batch"]) == (2, 0)
    assert torch.equal(random_state, torch.get_rng_state())


def test_the_recipe_in_the_docs(root, tmp_path, monkeypatch):
    page = (root / "docs/library.md").read_text(encoding="utf-8")
    [recipe] = re.findall(r"^```py\n(.*?)^```", page, re.M | re.S)
    monkeypatch.chdir(tmp_path)
    np.arange(2000, dtype="<u2").tofile("train.bin")
    seen = []

    def run(stop_at=None):
        def train_step(inputs, _targets):
            if len(seen) == stop_at:
                raise KeyboardInterrupt
            seen.append(inputs.tolist())

        exec(recipe, {"train_step": train_step, "__name__": "__main__"})

    for stop_at in (5, 40):
        with pytest.raises(KeyboardInterrupt):
            run(stop_at)
    run()
    plain = tw.Loader(tw.Windows(tw.TokenFile("train.bin"), 8, 8), 8, shuffle=True, seed=123)
    assert seen == [batch for _ in range(3) for batch in listed(plain)]
