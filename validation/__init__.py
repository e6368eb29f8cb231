"""Compares OctoSPH with laboratory measurements and exact solutions. See docs/validation.md."""
