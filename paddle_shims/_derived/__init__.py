"""The functions of torch's top level that build on `linalg`, `sparse`, `nn` or `serialization`."""
