"""torch's signatures for plain Paddle calls. torch2paddle generates a module here for each namespace in use."""
