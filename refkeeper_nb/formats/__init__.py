"""BibTeX, RIS and CSL-JSON, each reader beside its writer; citekeys; citation styles."""
