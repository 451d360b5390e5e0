"""The platform, behind small synchronous contracts. Only the adapters here know which one it is."""
