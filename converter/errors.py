"""The errors that the converter raises on purpose."""


class UsageError(ValueError):
    """The request cannot be carried out as given; nothing was written."""


class RuleError(UsageError):
    """A rule file is wrong. The message names the file, the entry and the field."""


class SourceError(ValueError):
    """Source code that cannot be converted, such as text that is not Python."""

    def __init__(self, cause: str, line: int = 1, column: int = 1, path: str = "<string>") -> None:
        super().__init__(cause, line, column, path)
        self.cause, self.line, self.column, self.path = cause, line, column, path

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.cause}"


class InstallError(Exception):
    """Libraries could not be fetched or installed. The environment is as it was."""
