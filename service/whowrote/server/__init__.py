"""Everything that touches gunicorn, sockets or the internals of Flask and the operating system."""
