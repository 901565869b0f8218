"""Work done by the user's language model."""
