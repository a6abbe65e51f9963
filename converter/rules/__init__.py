"""The rule model, loading rules, and binding a call to torch's signature."""
