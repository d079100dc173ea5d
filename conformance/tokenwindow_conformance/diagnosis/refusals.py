"""Grouping the cases in which a port did not refuse as the spec does."""

from ..check.outcome import Group, Outcome


def refusal_groups(failures: list[Outcome]) -> list[Group]:
    groups: dict[str, Group] = {}
    for outcome in failures:
        code = outcome.case.expected["error"]
        if "result" in (outcome.got or {}):
            said = f"it answers a request that the spec refuses with {code}"
        else:
            said = f"it refuses, but with another error code than {code}"
        groups.setdefault(said, Group([], observations=[said])).outcomes.append(outcome)
    return list(groups.values())
