"""`pip install` for the Paddle side: libraries that use torch are converted on their way into an environment."""
