"""The commands that run or report studies of many instances."""
