// Runs before the page's own scripts. It seeds their random numbers, and keeps their WebGL canvases.
(seed) => {
  let state = seed;
  Math.random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };

  const contexts = new Set();
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    if (!kind.includes("webgl")) return getContext.call(this, kind, options);
    // Otherwise the picture is gone as soon as it has been shown.
    const context = getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
    if (context) contexts.add(context);
    return context;
  };

  // A game's loading screen waits for these, as it does for its files.
  for (const [owner, name] of [[BaseAudioContext.prototype, "decodeAudioData"], [window, "createImageBitmap"]]) {
    const decode = owner[name];
    owner[name] = function (...parameters) {
      const result = decode.apply(this, parameters);
      const done = () => goldraster.decoding--;
      goldraster.decoding++;
      result.then(done, done);
      return result;
    };
  }

  window.goldraster = {
    decoding: 0,
    // The largest canvas that is on the page.
    shoot() {
      const area = (gl) => gl.canvas.width * gl.canvas.height;
      const shown = [...contexts].filter((gl) => gl.canvas.isConnected && !gl.isContextLost());
      const [gl] = shown.sort((a, b) => area(b) - area(a));
      const name = gl?.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL;
      return gl && { renderer: gl.getParameter(name), png: gl.canvas.toDataURL() };
    },
  };
}
