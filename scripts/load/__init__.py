"""The parts of load_run.py."""
