"""The laws on chat data, in every layout. Each mistake has a sound twin."""

import pytest

LAYOUTS = ["right", "left", "no mask", "left, no mask", "pairs", "flattened", "packed", "cut"]


@pytest.fixture
def rows(chat, conversations):
    def make(scored="assistant", change=lambda ids, labels, roles: None):
        made = []
        for messages in conversations:
            ids = chat.encode(chat.apply_chat_template(messages, False))
            roles = chat.roles(ids)
            last = len(ids) - 1 - ids[::-1].index(chat.START)
            wanted = {
                "all": [True] * len(ids),
                "assistant": [role == "assistant" for role in roles],
                "user": [role == "user" for role in roles],
                "last-turn": [at > last and bool(role) for at, role in enumerate(roles)],
            }[scored]
            labels = [token if yes else -100 for token, yes in zip(ids, wanted, strict=True)]
            change(ids, labels, roles)
            made.append((ids, labels))
        return made

    return make


@pytest.fixture
def laid_out(chat, padded):
    def lay(rows, layout):
        if layout == "pairs":
            return [
                {"input_ids": b["input_ids"], "targets": b["labels"]}
                for b in padded([(ids[:-1], labels[1:]) for ids, labels in rows], 0, mask=False)
            ]
        if layout == "flattened":
            return [
                {
                    "input_ids": [t for ids, _ in some for t in ids],
                    "labels": [t for _, labels in some for t in [-100, *labels[1:]]],
                    "position_ids": [at for ids, _ in some for at in range(len(ids))],
                }
                for some in (rows[start : start + 4] for start in range(0, len(rows), 4))
            ]
        if layout == "packed":
            ids, labels = ([t for row in rows for t in row[side]] for side in (0, 1))
            starts = range(0, len(ids) - 160, 160)
            return [{"input_ids": ids[s : s + 160], "labels": labels[s : s + 160]} for s in starts]
        side = "left" if "left" in layout else "right"
        length = 96 if layout == "cut" else None
        return padded(rows, chat.END, side, "no mask" not in layout, length=length)

    return lay


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("scored", ["all", "assistant", "last-turn"])
def test_sound(audited, rows, laid_out, chat, conversations, scored, layout):
    some = [row for row in rows(scored) if layout != "cut" or max(row[1][:96]) >= 0]
    options = {"scored": scored, "source": conversations} if len(some) == 24 else {}
    report = audited(laid_out(some, layout), tokenizer=chat, **options)
    assert report.faults == []
    assert report.statistics()["mode"] == scored
    assert report.statistics()["roles"]["assistant"]["scored"] > 0


def end_masked_by_value(ids, labels, roles):
    labels[:] = [-100 if label == 50258 else label for label in labels]


def starts_late(ids, labels, roles):
    labels[roles.index("assistant")] = -100


def stops_early(ids, labels, roles):
    end = ids.index(50258, roles.index("assistant"))
    labels[end - 2 : end + 1] = [-100] * 3


def scores_the_end_of_the_prompt(ids, labels, roles):
    start = roles.index("assistant") - 7
    labels[start : start + 7] = ids[start : start + 7]


def masks_only_the_first_prompt(ids, labels, roles):
    start = roles.index("assistant")
    labels[start:] = ids[start:]


def scores_only_the_first_answer(ids, labels, roles):
    end = ids.index(50258, roles.index("assistant")) + 1
    labels[end:] = [-100] * (len(ids) - end)


def scores_the_system_prompt(ids, labels, roles):
    labels[:] = [i if r == "system" else x for i, x, r in zip(ids, labels, roles, strict=True)]


def drops_the_last_end(ids, labels, roles):
    del ids[-2:], labels[-2:]


def doubles_the_start(ids, labels, roles):
    ids.insert(0, ids[0])
    labels.insert(0, -100)


def shifts_the_labels(ids, labels, roles):
    labels[:] = [*labels[1:], -100]


@pytest.mark.parametrize("layout", ["right", "left", "no mask", "pairs", "flattened"])
@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        (end_masked_by_value, "end-not-scored", "<|im_end|> ends"),
        (starts_late, "mask", "scoring starts inside 24 answers"),
        (stops_early, "mask", "scoring stops inside 24 answers"),
        (scores_the_end_of_the_prompt, "mask", "part of 24 prompts"),
        (masks_only_the_first_prompt, "mask", "in 16 conversations, some user"),
        (scores_only_the_first_answer, "mask", "in 16 conversations, an answer"),
        (scores_the_system_prompt, "mask", "in 24 conversations, some user, system"),
        (drops_the_last_end, "end-not-scored", "no scored end token after"),
        (doubles_the_start, "doubled-start", "twice at 24 starts"),
        (shifts_the_labels, "shift", "the token after next"),
    ],
)
def test_mistake(audited, rows, laid_out, chat, mistake, kind, words, layout):
    [fault] = audited(laid_out(rows(change=mistake), layout), tokenizer=chat).faults
    assert (fault.kind, words in fault.summary) == (kind, True), fault.summary
    assert fault.places and fault.cause and fault.effect and fault.fix


def test_the_cause_of_a_masked_end_is_the_pad_id(audited, rows, laid_out, chat):
    report = audited(laid_out(rows(change=end_masked_by_value), "right"), tokenizer=chat)
    assert "the pad ID is the end ID" in report.faults[0].cause
    assert "assistant↵[" in repr(report) and ".]<|im_end|>↵" in repr(report)


def test_wrong_role(audited, rows, laid_out, chat):
    [fault] = audited(laid_out(rows("user"), "right"), tokenizer=chat).faults
    assert "the user's turns are scored" in fault.summary


@pytest.mark.parametrize("scored", ["all", "assistant", "last-turn"])
@pytest.mark.parametrize("wanted", ["all", "assistant", "last-turn"])
def test_scored_says_what_is_meant(faults, rows, laid_out, chat, scored, wanted):
    found = faults(laid_out(rows(scored), "right"), tokenizer=chat, scored=wanted)
    assert set(found) == (set() if scored == wanted else {"mask"})


def test_some_rows_unmasked(faults, rows, laid_out, chat):
    assert faults(laid_out(rows()[:20] + rows("all")[20:], "right"), tokenizer=chat) == ["mask"]


@pytest.mark.parametrize("mask", [True, False])
@pytest.mark.parametrize("side", ["left", "right"])
def test_padding_scored(faults, rows, padded, chat, side, mask):
    batches = padded(rows("all"), chat.END, side, mask, pad_label=chat.END)
    assert faults(batches, tokenizer=chat) == ["padding-scored"]


def test_prompts_that_fill_the_row(audited, rows, padded, chat):
    [fault] = audited(padded(rows(), chat.END, length=28), tokenizer=chat).faults
    assert (fault.kind, "cut at the length limit" in fault.cause) == ("nothing-scored", True)


def test_a_target_crosses_a_restart(faults, rows, laid_out, chat):
    batches = [b | {"labels": b["input_ids"]} for b in laid_out(rows("all"), "flattened")]
    assert faults(batches, tokenizer=chat) == ["boundary"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<|im_end|>\n", "<|im_end|>"),
        ("<|im_start|>system\nYou are a patient ferryman.<|im_end|>\n", ""),
        ("patient", "helpful"),
    ],
)
def test_not_what_the_template_gives(faults, padded, chat, conversations, old, new):
    texts = [chat.apply_chat_template(m, False).replace(old, new) for m in conversations]
    batches = padded([(ids, ids) for ids in map(chat.encode, texts)], chat.END)
    assert faults(batches, tokenizer=chat) == []
    assert faults(batches, tokenizer=chat, source=conversations) == ["altered"]


@pytest.mark.parametrize("layout", ["right", "flattened", "packed"])
def test_leak(faults, rows, laid_out, chat, layout):
    training = laid_out(rows()[:16], layout)
    assert faults(training, laid_out(rows()[16:], layout), tokenizer=chat) == []
    assert faults(training, laid_out(rows()[:11:-1], layout), tokenizer=chat) == ["leak"]


def test_a_shared_prompt_is_no_leak(faults, padded, chat, texts):
    system, *said = texts(1, 150, 150) + texts(40, seed=1)
    turns = [[("system", system), ("user", said[n % 4]), ("assistant", said[n])] for n in range(40)]
    talks = [[{"role": role, "content": text} for role, text in talk] for talk in turns]
    rows = [(ids, ids) for ids in (chat.encode(chat.apply_chat_template(t, False)) for t in talks)]
    for tokenizer in (chat, None):
        assert faults(padded(rows[:32], 0), padded(rows[32:], 0), tokenizer=tokenizer) == []


@pytest.mark.parametrize("names", [("USER:", "ASSISTANT:"), ("### Human:", "### Assistant:")])
def test_speakers_without_a_chat_template(faults, padded, gpt2, conversations, names):
    def kinds(scored, late=0, last_only=False):
        rows = []
        for messages in conversations:
            ids, labels = [], []
            for question, answer in zip(messages[::2], messages[1::2], strict=True):
                prompt = gpt2.encode(f"{names[0]} {question['content']} {names[1]}")
                reply = gpt2.encode(f" {answer['content']}<|endoftext|>")
                labels = [-100] * len(ids) if last_only else labels
                labels += [-100] * (len(prompt) + late) + reply[late:]
                ids += prompt + reply
            rows.append((ids, labels))
        return faults(padded(rows, 0), tokenizer=gpt2, scored=scored)

    assert kinds("assistant") == kinds("last-turn", last_only=True) == []
    assert kinds("assistant", late=1) == kinds("assistant", last_only=True) == ["mask"]
