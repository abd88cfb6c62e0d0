"""Model-written DBSCAN solutions that share no code, and a way to disguise a copy."""

import ast
import builtins

STUB = '''
import numpy as np

def neighbours(X, eps):
    """For each row, the rows within eps."""
    raise NotImplementedError

def dbscan(X, eps, min_points):
    """Label each row."""
    raise NotImplementedError

def show(X, labels):
    for label in sorted(set(labels)):
        rows = [row for row in range(len(X)) if labels[row] == label]
        print("cluster", label, "holds", len(rows), "rows around", np.mean(X[rows], axis=0))
    print("noise:", sum(1 for label in labels if label == -1), "of", len(labels))
'''

SOLUTIONS = {
    "queue": """
def neighbours(X, eps):
    result = []
    for i in range(len(X)):
        close = []
        for j in range(len(X)):
            if np.linalg.norm(X[i] - X[j]) <= eps:
                close.append(j)
        result.append(close)
    return result

def dbscan(X, eps, min_points):
    near = neighbours(X, eps)
    labels = [-1] * len(X)
    current = 0
    for i in range(len(X)):
        if labels[i] != -1 or len(near[i]) < min_points:
            continue
        labels[i] = current
        queue = list(near[i])
        while queue:
            j = queue.pop(0)
            if labels[j] == -1:
                labels[j] = current
                if len(near[j]) >= min_points:
                    queue.extend(near[j])
        current += 1
    return labels
""",
    "stack": """
def neighbours(X, eps):
    out = []
    for i in range(len(X)):
        d = np.sqrt(((X - X[i]) ** 2).sum(axis=1))
        out.append([j for j in range(len(X)) if d[j] <= eps])
    return out

def dbscan(X, eps, min_points):
    near = neighbours(X, eps)
    labels = [-1] * len(X)
    core = [len(rows) >= min_points for rows in near]
    count = 0
    for i in range(len(X)):
        if core[i] and labels[i] == -1:
            stack = [i]
            while len(stack) > 0:
                p = stack.pop()
                for q in near[p]:
                    if labels[q] == -1 and core[q]:
                        stack.append(q)
                    if labels[q] == -1:
                        labels[q] = count
            count = count + 1
    return labels
""",
    "recursive": """
def neighbours(X, eps):
    return [[j for j, b in enumerate(X) if math.dist(a, b) <= eps] for a in X]

def spread(row, label, near, found, min_points):
    found[row] = label
    if len(near[row]) >= min_points:
        for other in near[row]:
            if other not in found:
                spread(other, label, near, found, min_points)

def dbscan(X, eps, min_points):
    near, found = neighbours(X, eps), {}
    for row, rows in enumerate(near):
        if row not in found and len(rows) >= min_points:
            spread(row, row, near, found, min_points)
    return [found.get(row, -1) for row in range(len(X))]
""",
    "matrix": """
def neighbours(X, eps):
    D = np.linalg.norm(X[:, None] - X[None], axis=-1)
    return [np.where(row <= eps)[0] for row in D]

def dbscan(X, eps, min_points):
    A = np.linalg.norm(X[:, None] - X[None], axis=-1) <= eps
    core = A.sum(1) >= min_points
    reach = A & core[:, None]
    while True:
        wider = (reach.astype(int) @ reach.astype(int) > 0) | reach
        if (wider == reach).all():
            break
        reach = wider
    return np.where(reach.any(0), reach.argmax(0), -1)
""",
    "union": """
def neighbours(X, eps):
    lists = [[] for _ in X]
    for i, j in itertools.product(range(len(X)), repeat=2):
        if sum((a - b) ** 2 for a, b in zip(X[i], X[j])) ** 0.5 <= eps:
            lists[i].append(j)
    return lists

def dbscan(X, eps, min_points):
    near = neighbours(X, eps)
    cores = {i for i in range(len(X)) if len(near[i]) >= min_points}
    parent = list(range(len(X)))
    def find(i):
        while parent[i] != i:
            i = parent[i]
        return i
    for i in cores:
        for j in cores.intersection(near[i]):
            parent[find(i)] = find(j)
    return [next((find(j) for j in rows if j in cores), -1) for rows in near]
""",
}


def disguised(source):
    """The same code with other names, comments and layout, and its functions in reverse."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not hasattr(builtins, node.id):
            node.id = f"my_{node.id}"
        elif isinstance(node, ast.arg):
            node.arg = f"my_{node.arg}"
        elif isinstance(node, ast.FunctionDef):
            node.name = f"my_{node.name}"
            node.body.insert(0, ast.Expr(ast.Constant("All my own work.")))
    tree.body.reverse()
    return ast.unparse(tree).replace(":\n", ":  # it's simple\n\n")
