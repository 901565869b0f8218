"""Markdown, HTML and TeX as blocks of styled text."""
