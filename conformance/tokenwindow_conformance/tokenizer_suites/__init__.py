"""`emit --tokenizer`: our questions about a tokenizer.json, with Hugging Face's answers."""
