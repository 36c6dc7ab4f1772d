"""What can be found out about paths and clusters with no engine, and its race against one."""
