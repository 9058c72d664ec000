{
  "resourceType":"GMPath",
  "name":"pthRoute",
  "kind":1,
  "closed":true,
  "precision":4,
  "points":[{"x":4.0,"y":4.0,},{"x":44.0,"y":8.0,},{"x":24.0,"y":28.0,},],
}
