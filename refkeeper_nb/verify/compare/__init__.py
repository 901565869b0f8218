"""One citation against one record, field by field. Pure."""
