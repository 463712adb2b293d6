"""Request bodies, and the responses that exist only over HTTP."""
