"""XCSP3 instances: the XML, the text inside it, and what each constraint means."""
