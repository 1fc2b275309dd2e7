"""The Qt views. Each draws what it is shown, and sends back only commands."""
