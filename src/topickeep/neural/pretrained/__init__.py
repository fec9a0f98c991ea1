"""Generation with a Hugging Face model, for the summarizer `pretrained` and for a local judge."""
