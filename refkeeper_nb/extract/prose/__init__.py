"""Informal citations in running text and lists."""
