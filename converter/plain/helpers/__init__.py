"""The source of the helpers that `--plain` writes into a module. Each may use `paddle` and the other helpers."""
