"""PDF files: from glyphs to lines, and from lines to paragraphs and reference lists."""
