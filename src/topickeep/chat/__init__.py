"""The client for any server that speaks OpenAI's chat protocol. Only `client` loads the `openai` library."""
