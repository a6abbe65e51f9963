"""Finding, reading and writing the files of a project, and placing the shims."""
