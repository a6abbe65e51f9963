"""`python -m paddle_shims.distributed.run`, which stands for `torchrun`."""
