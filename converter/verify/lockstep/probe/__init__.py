"""What runs inside the two programs. It needs only numpy and that side's framework, never the converter."""
