"""The parts of fault_run.py."""
