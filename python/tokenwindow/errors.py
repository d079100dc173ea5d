"""The errors of the spec (X1). Catch one by its class, or any by TokenWindowError."""

from typing import ClassVar


class TokenWindowError(ValueError):
    """`code` is the same in every port; the message is for people."""

    code: ClassVar[str]


class InvalidArgument(TokenWindowError):
    """An argument has the wrong type, or a value that can never be right."""

    code = "invalid_argument"


class TooLarge(TokenWindowError):
    """The input is past a stated limit."""

    code = "too_large"


class TooShort(TokenWindowError):
    """There is too little data for one window, or for every part of a split."""

    code = "too_short"


class OutOfRange(TokenWindowError, IndexError):
    """An index is outside the dataset."""

    code = "out_of_range"


class InvalidUtf8(TokenWindowError):
    """A file is not UTF-8, or a string holds a lone surrogate."""

    code = "invalid_utf8"


class SpecialToken(TokenWindowError):
    """The text holds a special token that the mode does not let through."""

    code = "special_token"


class UnknownToken(TokenWindowError):
    """An ID or a name is not in the vocabulary."""

    code = "unknown_token"


class MissingVocabulary(TokenWindowError):
    """An encoding's vocabulary file is absent or damaged."""

    code = "missing_vocabulary"


class InvalidTokenFile(TokenWindowError):
    """A token file is cut short, disagrees with its sidecar, or does not look like IDs."""

    code = "invalid_token_file"
