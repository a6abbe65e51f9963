"""`--plain`: ordinary Paddle code, with the shims only where the source shows that nothing less will do."""
