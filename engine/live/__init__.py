"""The watch on live sensors: its threads, its recording, and the workstation that it runs on."""
