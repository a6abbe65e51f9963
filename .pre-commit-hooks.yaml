- id: torch2paddle
  name: torch2paddle
  description: Convert PyTorch code to PaddlePaddle in place. Fails when it changed a file.
  entry: torch2paddle --in-place --allow-marks
  language: python
  files: &files (\.(py[iw]?|ipynb)|(requirements?/?|constraints)[^/]*\.(txt|in)|(^|/)(pyproject\.toml|setup\.cfg|tox\.ini|Pipfile|(env|conda)[^/]*\.ya?ml))$
  exclude: &exclude (^|/)paddle_shims/
  require_serial: true

- id: torch2paddle-check
  name: torch2paddle --check
  description: Fail while PyTorch code or a TODO(torch2paddle) mark remains. Writes nothing.
  entry: torch2paddle --check
  language: python
  files: *files
  exclude: *exclude
  require_serial: true
