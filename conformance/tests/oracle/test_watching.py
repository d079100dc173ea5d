"""What is recorded as a batch's targets, for each way in which scripts write their loss."""

import pytest
import torch
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from tokenwindow_conformance.recordings.watching.watcher import Watcher

SIZE = 6
IDS = torch.tensor([[3, 1, 4, 1], [5, 2, 0, 0]])
MASK = torch.tensor([[1, 1, 1, 1], [1, 1, 0, 0]])
NEXT = [[1, 4, 1, -100], [2, 0, 0, -100]]
MASKED = [[1, 4, 1, -100], [2, -100, -100, -100]]
entropy = functional.cross_entropy


class Model(nn.Module):
    """Its table of positions is the larger and comes first, and it mixes in the place before."""

    def __init__(self):
        super().__init__()
        self.positions, self.tokens = nn.Embedding(64, 8), nn.Embedding(SIZE, 8)
        self.head = nn.Linear(8, SIZE)

    def forward(self, ids, attention_mask=None):
        x = self.positions(torch.arange(ids.shape[1])) + self.tokens(ids)
        return x + functional.pad(x, (0, 0, 1, -1))


def flat(logits, targets, **options):
    return entropy(logits.reshape(-1, SIZE), targets.reshape(-1), **options)


def chunked(head, x):
    pieces = zip(x[:, :-1].split(2, dim=1), IDS[:, 1:].split(2, dim=1), strict=True)
    return sum(checkpoint(lambda x, y: flat(head(x), y), *p, use_reentrant=False) for p in pieces)


def gathered(head, x):
    picked = head(x).log_softmax(-1)[:, :-1].gather(-1, IDS[:, 1:, None]).squeeze(-1)
    return -(picked * MASK[:, 1:]).sum()


def selected(head, x):
    keep = MASK[:, 1:].bool()
    return entropy(head(x[:, :-1][keep]).float(), IDS[:, 1:][keep])


def second_only(head, x):
    flat(head(x), IDS)
    return flat(head(x)[:, :-1], IDS[:, 1:])


LOSSES = {
    "sliced": (lambda head, x: flat(head(x)[..., :-1, :].contiguous(), IDS[:, 1:]), NEXT),
    "transposed": (lambda head, x: entropy(head(x).transpose(1, 2)[..., :-1], IDS[:, 1:]), NEXT),
    "ignored": (lambda head, x: flat(head(x)[:, :-1], IDS[:, 1:], ignore_index=0), MASKED),
    "masked": (
        lambda head, x: (
            flat(head(x)[:, :-1], IDS[:, 1:], reduction="none") @ MASK[:, 1:].flatten().float()
        ),
        MASKED,
    ),
    "chunked": (chunked, NEXT),
    "gathered": (gathered, MASKED),
    "selected": (selected, MASKED),
    "one of two is trained on": (second_only, NEXT),
    "sliced at the wrong end": (
        lambda head, x: flat(head(x)[:, 1:], IDS[:, 1:]),
        [[-100, 1, 4, 1], [-100, 2, 0, 0]],
    ),
}


def watch(run):
    forwards = []
    with Watcher(forwards.append, lambda *_: None).install():
        loss = run()
    if loss.requires_grad:
        loss.backward()
    return {key: rows.tolist() for key, rows in forwards[-1].batch().items()}, forwards[-1]


@pytest.mark.parametrize("name", LOSSES)
def test_targets_stand_where_they_were_predicted(name):
    model, (loss, targets) = Model(), LOSSES[name]
    batch, forward = watch(lambda: loss(model.head, model(IDS, MASK)))
    assert batch == {"input_ids": IDS.tolist(), "attention_mask": MASK.tolist(), "targets": targets}
    assert (forward.embedding_size, forward.trained) == (SIZE, True)


@pytest.mark.parametrize(("name", "targets"), [("ignored", MASKED), ("masked", None)])
def test_without_gradients_a_later_mask_is_not_guessed(name, targets):
    model = Model()
    with torch.no_grad():
        batch, _ = watch(lambda: LOSSES[name][0](model.head, model(IDS)))
    assert batch.get("targets") == targets


def test_a_model_that_takes_time_first_has_its_rows_in_columns():
    model, recurrent = Model(), nn.LSTM(8, 8)
    batch, _ = watch(lambda: flat(model.head(recurrent(model.tokens(IDS.T))[0])[:-1], IDS.T[1:]))
    assert batch == {"input_ids": IDS.tolist(), "targets": NEXT}
