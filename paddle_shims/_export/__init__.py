"""What `jit.save` and `onnx.export` share: turning a call of a model into a static graph, and checking that graph."""
