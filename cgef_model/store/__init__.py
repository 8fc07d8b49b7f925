"""What a site keeps on disk: facts, title vectors, the model and the moderator's notes."""
