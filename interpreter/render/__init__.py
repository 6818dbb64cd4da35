"""Pictures, pages and books."""
