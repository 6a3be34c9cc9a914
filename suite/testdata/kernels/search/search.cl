kernel void relax(global const int *parent, global const int *from, global int *to, global int *changed, int n, int level) {
  int node = get_global_id(0);
  if (node >= n) return;
  bool reached = from[node] < 0 && from[parent[node]] == level;
  to[node] = reached ? level + 1 : from[node];
  if (reached) atomic_or(changed, 1);
}
