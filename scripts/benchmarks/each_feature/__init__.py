"""What the section `features` times: its inputs, its table of features, and their baselines."""
