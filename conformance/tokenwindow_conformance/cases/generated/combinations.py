"""Options in threes, and awkward strings wherever there is text."""

from ...protocol.arguments.argument import Option
from ...protocol.arguments.values import AWKWARD
from ..draft import Cases
from .questions import Questions


def cases(questions: Questions) -> Cases:
    for _, answered in questions.combinations:
        yield questions.case("mix", "Options in threes.", answered)


def with_awkward_strings(questions: Questions) -> Cases:
    operation, dice = questions.operation, questions.dice("strings")
    fields = questions.texts
    if not (fields and questions.plainest):
        return
    # A limit on length could cut the string off, so only arguments that are not sizes vary.
    switches = {
        name: classes
        for name, classes in questions.varied.items()
        if name in operation.arguments and type(operation.options[name]) is Option
    }
    why = "Text stays as it is."
    for name, text in AWKWARD.items():
        for classes in ({option: dice.pick(each) for option, each in switches.items()}, {}):
            args = operation.build(questions.singles | classes, dice, dict.fromkeys(fields, text))
            if answered := questions.if_valid(args):
                yield questions.case("string", why, answered, name)
                break

    # All the strings at once, in one field at a time, meet every class of every other option.
    everything = "".join(AWKWARD.values())
    for field in fields:
        others = {name: each for name, each in questions.settings.items() if name not in fields}
        for turn in range(max(map(len, others.values()), default=1)):
            classes = {name: each[(turn + len(field)) % len(each)] for name, each in others.items()}
            args = operation.build(questions.singles | classes, dice, {field: everything})
            if answered := questions.if_valid(args):
                yield questions.case("strings", why, answered)
