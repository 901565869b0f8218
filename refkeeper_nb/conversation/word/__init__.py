"""Word files: their paragraphs, and the records that reference managers keep in them."""
