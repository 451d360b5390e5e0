"""Sources and destinations beyond the browser. Each needs a capability, and all are off by default."""
