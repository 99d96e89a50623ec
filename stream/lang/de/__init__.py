"""The German grammar, for the STTS tags and TIGER labels of spaCy's German models."""
