import * as THREE from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** Loads the level that `goldraster bake` wrote to `folder`, lit by its lightmaps. */
export async function loadBake(folder) {
  const { scene } = await new GLTFLoader().loadAsync(`${folder}/level.glb`);
  const meshes = scene.getObjectsByProperty("isMesh", true);
  const pages = new Map();

  async function page(file, settings) {
    const isFloats = file.endsWith(".exr");
    if (!pages.has(file)) {
      const loader = isFloats ? new EXRLoader() : new THREE.TextureLoader();
      pages.set(file, loader.loadAsync(`${folder}/${file}`));
    }
    // EXRLoader puts the last row first.
    const usual = { flipY: isFloats, generateMipmaps: false, minFilter: THREE.LinearFilter };
    return Object.assign((await pages.get(file)).clone(), usual, settings);
  }

  async function lit(material, { uri, floats, srgb, range, texCoord, directions }) {
    // The standard material keeps some light back for reflections, which a bake has none of. Only glass needs it.
    const matt = material.transmission ? material.clone() : new THREE.MeshLambertMaterial().copy(material);
    const colorSpace = srgb && !floats ? THREE.SRGBColorSpace : THREE.LinearSRGBColorSpace;
    matt.lightMap = await page(floats ?? uri, { channel: texCoord, colorSpace });
    // three.js divides by π.
    matt.lightMapIntensity = Math.PI * (floats ? 1 : range);
    if (directions && matt.normalMap) shadeBumps(matt, await page(directions));
    return matt;
  }

  for (const mesh of meshes) {
    const { lightmap, lightmap_back } = mesh.geometry.userData;
    const { material } = mesh;
    if (lightmap) mesh.material = await lit(material, lightmap);
    if (lightmap_back) {
      mesh.material.side = THREE.FrontSide;
      const back = Object.assign(await lit(material, lightmap_back), { side: THREE.BackSide });
      mesh.add(new THREE.Mesh(mesh.geometry, back));
    }
  }
  // The lightmaps hold their light already.
  for (const light of scene.getObjectsByProperty("isLight", true)) light.visible = false;
  return scene;
}

/** Has a material's normal map shade its lightmap, by where the light comes from. */
function shadeBumps(material, directions) {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.directions = { value: directions };
    shader.fragmentShader = `uniform sampler2D directions;\n${shader.fragmentShader}`.replace(
      "#include <lights_fragment_maps>",
      `$&
      vec3 toLight = mat3(viewMatrix) * (texture2D(directions, vLightMapUv).rgb * 2.0 - 1.0);
      float even = max(1.0 - length(toLight), 0.0) + 0.02;
      float gain = (max(dot(toLight, normal), 0.0) + even) / (max(dot(toLight, nonPerturbedNormal), 0.0) + even);
      irradiance += lightMapIrradiance * (gain - 1.0);`,
    );
  };
}
