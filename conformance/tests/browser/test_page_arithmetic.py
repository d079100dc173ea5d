"""The page's script, against the golden cases and the planted reference."""

from itertools import product

from tokenwindow_conformance.faults import catalogue
from tokenwindow_conformance.faults.plant import faulty_reply
from tokenwindow_conformance.protocol.messages import as_answer, same

# The rows that the page's spans stand for (O2 to O5).
ROWS = """a => {
    const stream = a.prefix === null ? a.tokens : [a.prefix, ...a.tokens];
    const { count, span } = rows.cut(stream.length, a.max_length, a.stride, a);
    const fill = (row, id) => a.tail === "pad" ? range(a.max_length).map(at => row[at] ?? id) : row;
    const inputs = [], targets = [];
    for (const { start, scored, end } of range(count).map(span)) {
        const ids = stream.slice(start, end), hasNext = a.last_target === "next";
        const first = a.overlap === "once" && start > 0 && span(inputs.length - 1).end > start;
        const labels = ids.map((id, at) => (at ? start + at < scored : first) ? -100 : id);
        inputs.push(fill(hasNext ? ids.slice(0, -1) : ids, a.pad_id));
        const shifted = [...labels.slice(1), ...hasNext ? [] : [-100]];
        targets.push(fill(a.labels ? labels : shifted, -100));
    }
    return { inputs, targets };
}"""
SCRIPTS = {
    "account": "a => pipeline.account(a.token_count, a.max_length, a.stride, a.batch_size)",
    "window": """a => ({
        count: pipeline.account(a.tokens.length, a.max_length, a.stride, 1).windows,
        ...pipeline.window(a.tokens, a.max_length, a.stride, a.index)})""",
    "mask": "a => ({mask: range(a.size).map(r => range(a.size).map(c => pipeline.sees(r, c)))})",
    "rows": ROWS,
    "random_starts": """a => {
        const draw = rows.mt19937(a.seed);
        const batch = () => range(a.batch_size).map(() => draw() % a.count);
        return { batches: range(a.steps).map(batch) };
    }""",
}


def test_the_script_passes_the_golden_cases(explained, golden):
    page = explained("the-verdict")
    valid = [case for case in golden.values() if case.op in SCRIPTS and "result" in case.expected]
    # The page always drops a short batch, and never holds 2^28 tokens.
    valid = [c for c in valid if c.args.get("drop_last", True) and c.args.get("count", 0) < 2**28]
    for op, script in SCRIPTS.items():
        cases = [case for case in valid if case.op == op and case.size < 20_000]
        assert len(cases) > 2, op
        answers = page.run(f"all => all.map({script})", [case.args for case in cases])
        for case, answer in zip(cases, answers, strict=True):
            assert same(answer, case.expected["result"]), case.id


def test_the_scripts_mistakes_equal_the_planted_ones(explained):
    page = explained("the-verdict")
    names = page.run("() => Object.keys(SLIPS)")
    not_run = "() => [...mistakes.values()].filter(fault => !fault.trial).map(fault => fault.name)"
    assert set(names) == set(page.run(not_run))
    grid = list(product(names, range(1, 14), range(1, 6), range(1, 8)))
    script = """all => all.map(([name, n, length, stride]) => {
        const made = windowsUnder(name, n, length, stride);
        const side = (key) => range(made.count).map(at => range(n).slice(...made.places(at)[key]));
        if (!made) return { error: "too_short" };
        return { result: { inputs: side("input"), targets: side("target") } };
    })"""
    for (name, count, length, stride), answer in zip(grid, page.run(script, grid), strict=True):
        args = {"tokens": list(range(count)), "max_length": length, "stride": stride}
        assert answer == as_answer(faulty_reply(catalogue()[name], "windows", args)), (name, args)


def test_the_controls_give_the_golden_windows(explained, golden):
    page = explained("the-verdict")
    listed = golden["texts/the-verdict/l4-s4/windows"].expected["result"]
    batches = golden["texts/the-verdict/l4-s4/batches-keep-last"].expected["result"]["batches"]
    full = golden["texts/the-verdict/l4-s4/batches"].expected["result"]["batches"]
    assert (page.number("windows"), page.number("batches")) == (len(listed["inputs"]), len(full))
    for batch in (batches[0], batches[77], batches[-1]):
        page.type("index", batch[-1])
        for side in ("inputs", "targets"):
            assert page.ids(f"#batch-{side}") == [listed[side][index] for index in batch]

    samples = [c for c in golden.values() if c.op == "window" and "/the-verdict/" in c.id]
    assert len(samples) > 20
    for case in samples:
        args, result = case.args, case.expected["result"]
        page.run(
            "choose",
            {"length": args["max_length"], "stride": args["stride"], "index": args["index"]},
        )
        assert page.each("#windows") == [f"{result['count']:,}"]
        assert page.ids("#window") == [result["input"][:32], result["target"][:32]]
