"""Every sentence that tells a verdict or a decision. Other modules pass typed findings, and never parse these."""
