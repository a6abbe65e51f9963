"""What all shims build on."""
