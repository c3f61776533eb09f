"""The discrimination net: learning, generative links and production."""
