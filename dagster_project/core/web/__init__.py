"""HTTP to outside services: portals, Wikipedia and webhooks."""
