def size(problem, scale=1):
    return scale * problem.variables
