{
  "resourceType":"GMObject",
  "name":"objSign",
  "spriteId":{"name":"sprSign","path":"sprites/sprSign/sprSign.yy",},
  "visible":true,
  "parentObjectId":{"name":"objBase","path":"objects/objBase/objBase.yy",},
  "eventList":[],
}
