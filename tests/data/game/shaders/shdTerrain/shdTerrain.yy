{
  "resourceType":"GMShader",
  "name":"shdTerrain",
  "type":1,
}
