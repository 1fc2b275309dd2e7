"""The report on a campaign of tests: every table and figure of the FLNG study."""
