{
  "resourceType":"GMObject",
  "name":"objBase",
  "spriteId":null,
  "visible":true,
  "parentObjectId":null,
  "eventList":[{"eventType":8,"eventNum":0,},],
}
