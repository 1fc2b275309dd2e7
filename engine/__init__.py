"""Everything but the screen: records in, forecasts and alarms out."""
