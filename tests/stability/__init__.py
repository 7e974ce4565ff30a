"""Shakes what should not matter to a measurement, and shows what moves."""
