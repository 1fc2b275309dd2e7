"""A folder of tests, analysed as a whole: `run.run_campaign` gives an `outcome.Campaign`."""
