"""Reports on an operation or a campaign: one document, rendered as HTML or as PDF."""
