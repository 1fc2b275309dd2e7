"""The report on one operation: from a recording as it was watched, or from a record run through the engine."""
