typedef struct { uchar age; float3 position; float speed; } Body;
struct Settings { char ticks; float dt; float3 direction; int count; };

kernel void drift(global Body *bodies, struct Settings settings) {
  int i = get_global_id(0);
  if (i >= settings.count) return;
  bodies[i].age += settings.ticks;
  bodies[i].position += settings.dt * bodies[i].speed * settings.direction;
}
