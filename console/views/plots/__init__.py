"""Plots outside the watch screen: a `Sheet` says what to show, and a `Canvas` draws it."""
