"""`python -m paddle_shims.distributed.launch`: the launcher, passing `--local-rank` to the script."""
